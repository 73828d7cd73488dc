"""The texts of apps: keys with values, of which only the values are translated."""
