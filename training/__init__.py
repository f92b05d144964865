"""One Ray Train loop, and what each kind of model feeds it."""
