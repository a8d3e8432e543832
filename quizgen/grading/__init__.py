"""Marks and grades for the students of a set."""
