"""The methods of `Service`, by subject."""
