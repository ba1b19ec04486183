"""What a derivation means."""
