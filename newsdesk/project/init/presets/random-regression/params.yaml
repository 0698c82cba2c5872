corpus:
  source: data/random.csv
  label: [y0, y1, y2, y3, y4, y5, y6, y7, y8, y9]
  task: regression
  numeric: []

split: {valid: 0.0, test: 0.0, seed: 0}  # scored on its own rows

vectors: {}

features:
  numbers:
    needs: split
    columns: {standardize: false}

train:
  hidden: [100]
  activation: relu
  loss: sum_squared_error
  optimizer: sgd
  lr: 0.0001
  epochs: 500
  batch_size: 64
  seed: 0

models:
  sgd:
    features: numbers
  adam:
    features: numbers
    optimizer: adam

benchmark: {models: [sgd], features: numbers, engines: [fused]}

audit: {}
