"""Rank and degrees of freedom."""
