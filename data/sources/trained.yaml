# Skip-gram vectors that gensim trains on the training rows. Nothing is downloaded.
train: {dimensions: 100, epochs: 30, window: 10, min_count: 2, seed: 0}
