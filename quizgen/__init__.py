"""Set and grade exact, worked problems on comparing regression models."""

import lazy_loader

# Each name in __init__.pyi is imported on first use, so that marking never waits for SymPy.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
