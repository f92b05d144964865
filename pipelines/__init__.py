"""Batch stages on Ray Data."""
