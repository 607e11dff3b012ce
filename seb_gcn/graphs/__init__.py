"""Word graphs of the training corpus and of one batch of articles."""
