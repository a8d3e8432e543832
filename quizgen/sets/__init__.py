"""A set: what the instructor asked for, its record, and the folder that holds it."""
