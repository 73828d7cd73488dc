"""Source and target in, findings out. Needs no model."""
