"""What a model predicts. Nothing outside this package asks which task it has."""
