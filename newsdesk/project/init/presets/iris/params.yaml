corpus:
  source: data/iris.csv
  label: target
  task: classification
  numeric: []

split: {valid: 0.0, test: 0.1, seed: 0}

vectors: {}

features:
  numbers:
    needs: split
    columns: {standardize: true}

train:
  hidden: [32, 64]
  activation: relu
  loss: cross_entropy
  optimizer: adam
  lr: 0.005
  epochs: 20
  batch_size: 32
  seed: 0

models:
  mlp:
    features: numbers

benchmark: {models: [mlp], features: numbers, engines: [fused]}

audit: {}
