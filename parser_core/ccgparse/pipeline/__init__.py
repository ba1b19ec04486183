"""One batch, from words to bytes."""
