"""Reviews to justifications and opinions, with no Ray in it. `sequence.py` has the order, and `steps.py` the work."""
