corpus:
  source: data/xor.csv
  id: [a, b]
  label: xor
  task: classification
  numeric: [a, b]

split: {valid: 0.0, test: 0.0, seed: 0}  # scored on its own rows

vectors: {}

features:
  numbers:
    needs: split
    columns: {standardize: false}

train:
  hidden: [2, 2]
  activation: sigmoid
  loss: binary_cross_entropy
  optimizer: adam
  lr: 0.05
  epochs: 1000
  batch_size: 4
  seed: 1  # so small a network gets stuck from some starts, such as that of seed 0

models:
  mlp:
    features: numbers

benchmark: {models: [mlp], features: numbers, engines: [fused]}

audit: {}
