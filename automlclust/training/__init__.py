"""Training of the learned partition score."""
