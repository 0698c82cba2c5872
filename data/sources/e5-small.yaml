# A sentence encoder for encoder.source, or its token table for vectors.source. About 130 MB.
hub: intfloat/e5-small-v2
