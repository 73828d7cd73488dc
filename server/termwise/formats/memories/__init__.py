"""Translation memories, as units."""
