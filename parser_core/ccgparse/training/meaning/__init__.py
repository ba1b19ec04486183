"""Learning the lexicon of meanings: senses, roles and kinds of names."""
