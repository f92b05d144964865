"""Cutting text into elementary discourse units (EDUs), with parts of speech from the same pass."""
