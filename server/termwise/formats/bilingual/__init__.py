"""Documents that hold a source and a target."""
