"""Why the sample must stay fixed."""
