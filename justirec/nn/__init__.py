"""What every network shares: the training loop, packed BERT, devices and precision, and model folders."""
