"""A trained model: its file format, forward pass, predictions, explanations and export."""
