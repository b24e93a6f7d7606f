"""The first two stages: sentences as vectors, and their calibration."""
