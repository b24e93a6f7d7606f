"""Pretrained models: loading, device and precision, batching, the on-disk cache."""
