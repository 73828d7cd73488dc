"""Errors, folders and streams of work."""
