"""Finding topics in texts: LDA and coherence."""
