"""Charging a model for its size."""
