"""The web page, and the JSON that it calls."""
