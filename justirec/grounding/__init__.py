"""Keeping answers to what an item's reviews support."""
