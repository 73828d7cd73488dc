"""The HTTP server, and the dialects of other translation services."""
