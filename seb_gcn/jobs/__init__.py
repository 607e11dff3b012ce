"""Labelling jobs, with their state on disk."""
