"""Sheets and solutions as HTML and Markdown, made from the record alone."""
