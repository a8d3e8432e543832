"""From what a student typed to a value."""
