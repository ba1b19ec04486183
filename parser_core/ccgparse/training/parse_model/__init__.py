"""Training the parse model, and tuning the weight of the tagger beside it."""
