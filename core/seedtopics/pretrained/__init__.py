"""Pretrained models: downloading, device and precision, batching and training."""
