# A sentence encoder for encoder.source, or its token table for vectors.source. About 90 MB.
hub: sentence-transformers/all-MiniLM-L6-v2
