"""What an item's reviewers say: their opinions grouped by meaning, counted, written as sentences and ranked."""
