"""Sentence encoders of the BERT family, run with neither torch nor transformers."""
