"""The last stage: a VAE with a latent dimension for each topic."""
