"""Exact least squares."""

from quizgen.regression.least_squares import Fit, Undefined, common_cases, fit

__all__ = ["Fit", "Undefined", "common_cases", "fit"]
