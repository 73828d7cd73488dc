"""A file's segments through translation and back."""
