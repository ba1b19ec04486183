"""Universal Dependencies, read from a derivation."""
