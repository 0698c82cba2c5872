"""A project: making it, upgrading it, and the work of its stages."""
