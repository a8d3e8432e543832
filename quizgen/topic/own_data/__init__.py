"""Fit an instructor's formulas to their own data file, and set problems from it."""
