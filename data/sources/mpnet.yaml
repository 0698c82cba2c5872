# A sentence encoder for encoder.source, or its token table for vectors.source. About 440 MB.
hub: sentence-transformers/all-mpnet-base-v2
