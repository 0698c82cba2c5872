# Try a change with `dvc exp run -S train.lr=0.05`. A key that is not written here needs a plus,
# as in `-S +models.mlp.lr=0.05`. newsdesk's docs/parameters.md lists them all.

corpus:
  source: data/sources/news.yaml
  member: newsCorpora.csv
  columns: [ID, TITLE, URL, PUBLISHER, CATEGORY, STORY, HOSTNAME, TIMESTAMP]
  separator: "\t"
  quoting: false  # a headline may open a quote and never close it
  id: ID
  text: TITLE
  label: CATEGORY
  task: classification
  classes: {b: business, t: technology, e: entertainment, m: health}
  keep:
    PUBLISHER: [Reuters, Huffington Post, Businessweek, Contactmusic.com, Daily Mail]

split:
  valid: 0.1
  test: 0.1
  seed: 0
  group: null  # STORY keeps the headlines of one event on one side
  duplicates: anywhere  # as in the published split

vectors:
  source: data/sources/googlenews.yaml

encoder: {}  # for sentence embeddings, see docs/variants.md

features:
  recipe:
    needs: vectors
    vectors: {tokenizer: recipe}
  mean:
    needs: vectors
    vectors: {tokenizer: vocabulary}
  counts:
    needs: split
    ngrams: {words: 1, characters: [], weighting: counts}
  tfidf:
    needs: split
    ngrams: {words: 2, characters: [3, 4, 5], weighting: tfidf}
  hybrid:
    needs: vectors
    ngrams: {words: 2, characters: [3, 4, 5], weighting: tfidf}
    vectors: {tokenizer: vocabulary, length: 0.35}

train:  # defaults, any of which a variant may override
  lr: 0.01
  epochs: 100
  batch_size: 1
  optimizer: sgd
  momentum: 0.0
  weight_decay: 0.0
  schedule: constant
  class_weights: none
  patience: null  # stop after this many epochs with no better valid loss
  select: best  # the epoch with the lowest valid loss, or last
  checkpoints: 1  # how many of the latest to keep, or all
  seed: 0
  device: auto
  engine: auto

models:
  linear:
    features: recipe
    bias: false
    init: normal
  linear_bias:
    features: recipe
    init: normal
  mlp:
    features: mean
    hidden: [64]
    activation: relu
    init: uniform
  bow:
    features: counts
  ngrams:
    features: tfidf
    init: zeros
    loss: hinge
    lr: 0.5
    bias_rate: 0.02
    rare_lift: 0.08
    schedule: linear
    epochs: 6
    select: last
  hybrid:
    features: hybrid
    init: zeros
    loss: hinge
    lr: 0.5
    bias_rate: 0.02
    rare_lift: 0.08
    schedule: linear
    epochs: 6
    select: last

decision:  # set one of these, and a model hands the rows that it is least sure of to a person
  precision: null  # such as 0.95: the share of its answers that are right
  coverage: null  # such as 0.97: the share of rows that it answers

benchmark:
  models: [linear, mlp]
  features: mean
  engines: [fused, torch]
  batch_sizes: [1, 2, 4, 8, 16, 32, 64, 128]

audit:
  group: STORY

library: newsdesk  # the pipeline's code: this folder here, newsdesk.lock in a project
