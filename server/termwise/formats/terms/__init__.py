"""Termbases and glossaries, as concepts."""
