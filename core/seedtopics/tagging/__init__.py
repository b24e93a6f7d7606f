"""The tagger: embeddings, calibration, two backends mixed by ω, and a VAE guided by γ."""
