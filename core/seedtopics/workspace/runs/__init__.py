"""A run's life: its inputs, starting it, carrying it out, its results, and tuning and teaching it."""
