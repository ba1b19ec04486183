"""Who did what to whom, and whether, when, where and on whose word."""
