"""Tables, the codebook, sentences and words."""
