"""The training loop, calibration and metrics."""
