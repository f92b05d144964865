"""What we know of English: word vectors, spelling, kinds of things, and what is unfit to show."""
