"""Reading what a review judges, in which words, and whether it is praise or a complaint."""
