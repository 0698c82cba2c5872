"""From a table to numbers: n-grams, word vectors, sentence embeddings and columns."""
