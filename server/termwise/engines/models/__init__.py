"""Which models there are, and getting and converting them."""
