"""One module a file format: bytes to terms or segments, and back."""
