"""What the tags say about the texts: the figures in a report."""
