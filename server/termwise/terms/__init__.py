"""Termbases, and finding their terms in source and target text alike."""
