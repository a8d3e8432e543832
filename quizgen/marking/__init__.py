"""Read a typed answer, then judge it. Nothing here runs a template or imports SymPy."""
