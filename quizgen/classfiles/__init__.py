"""Rosters and answer files in, spreadsheets out."""
