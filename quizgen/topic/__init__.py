"""What the regression templates share: settings, standard formulas and ways to build data."""
