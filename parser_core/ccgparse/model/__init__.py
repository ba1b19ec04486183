"""The model folder, and the scores that a tagger gives."""
