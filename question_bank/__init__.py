"""The built-in templates, one to a file."""
