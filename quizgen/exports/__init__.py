"""A set in other systems' formats. Each exporter is one module, and reads only the record."""
