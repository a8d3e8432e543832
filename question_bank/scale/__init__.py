"""Rescaled and transformed responses."""
