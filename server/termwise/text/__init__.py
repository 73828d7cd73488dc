"""Segments, words, language tags and termbase entries."""
