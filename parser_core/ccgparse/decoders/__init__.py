"""From scores to derivations."""
