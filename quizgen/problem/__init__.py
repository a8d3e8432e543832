"""The plain data that passes between the stages, and the exact arithmetic on it."""
