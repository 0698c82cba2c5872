"""The one training loop, its checkpoints, and the two engines that run an epoch."""
