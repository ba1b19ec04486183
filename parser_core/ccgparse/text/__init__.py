"""From strings to batches of words: sentence splitting, tokens, word features and lemmas."""
