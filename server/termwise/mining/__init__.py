"""Termbases out of translation memories."""
