"""Models that write justifications."""
