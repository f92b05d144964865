"""Review and item files, as people bring them."""
