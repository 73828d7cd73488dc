"""Generated from proto/ by proto/generate."""
