"""Automatic clustering: finds the algorithm, the scaling and the number of clusters."""
