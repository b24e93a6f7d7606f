"""What the pages read of a run."""
