"""A Canvas quiz, as QTI 1.2."""
