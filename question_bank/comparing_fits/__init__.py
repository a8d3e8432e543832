"""RSS, R² and adjusted R² on one sample."""
