"""Word vectors: reading their files once into a store, and averaging them over a text."""
