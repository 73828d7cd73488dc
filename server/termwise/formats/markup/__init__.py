"""Documents that are text, with or without markup."""
