"""Reading, cleaning and splitting review text."""
