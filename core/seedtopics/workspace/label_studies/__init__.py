"""Label studies as they are stored: their links, raters, surveys and tallies, and adopting a rated name."""
