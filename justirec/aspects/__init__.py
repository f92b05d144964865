"""Fine-grained aspects and what reviewers think of them."""
