"""A model with the runtime, as a folder that pip installs."""
