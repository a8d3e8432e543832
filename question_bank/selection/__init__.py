"""Searching among subsets of the predictors."""
