"""From a set file and a roster to a record and its sheets."""
