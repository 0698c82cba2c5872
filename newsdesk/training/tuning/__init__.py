"""Fine-tuning a sentence encoder."""
