"""Try templates on many draws, and report what would harm a class."""
