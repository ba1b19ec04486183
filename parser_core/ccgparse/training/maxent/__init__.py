"""Training the maximum-entropy multitagger."""
