"""How well a model does on cases that it has not seen."""
