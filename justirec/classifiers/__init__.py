"""Telling good justifications from other EDUs."""
