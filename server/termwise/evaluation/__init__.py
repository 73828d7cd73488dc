"""Scores against references, and the experiments of the DiPMT paper."""
