"""The training loop and what it needs, with no Ray in it. `justirec.training` runs it on a cluster."""
