"""Looking into a fitted model: attributions, representations, and each topic's clauses."""
