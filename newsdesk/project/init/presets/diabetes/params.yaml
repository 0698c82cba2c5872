corpus:
  source: data/diabetes.csv
  label: target
  task: regression
  numeric: []

split: {valid: 0.0, test: 0.1, seed: 0}

vectors: {}

features:
  numbers:
    needs: split
    columns: {standardize: true}

train:
  hidden: [16, 32]
  activation: relu
  loss: mse
  optimizer: adam
  lr: 0.005
  epochs: 30
  batch_size: 32
  seed: 0

models:
  mlp:
    features: numbers

benchmark: {models: [mlp], features: numbers, engines: [fused]}

audit: {}
