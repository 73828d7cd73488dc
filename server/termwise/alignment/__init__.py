"""Word links between two sentences, for placing terms and codes and for mining."""
