corpus:
  source: data/sentences.csv  # model-written and model-labelled
  id: sentence
  text: sentence
  label: language
  task: classification

split: {valid: 0.1, test: 0.1, seed: 0}

vectors: {}

features:
  counts:
    needs: split
    ngrams: {words: 1, characters: [], weighting: counts}

train:
  optimizer: sgd
  lr: 0.1
  epochs: 100
  batch_size: 1
  seed: 0
  checkpoints: all

models:
  bow:
    features: counts

benchmark: {models: [bow], features: counts, engines: [fused]}

audit: {}
