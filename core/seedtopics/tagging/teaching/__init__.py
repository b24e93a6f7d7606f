"""Learning from checks."""
