"""Tests of nested models."""
