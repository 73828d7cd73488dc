"""Translation memories: exact and similar matches."""
