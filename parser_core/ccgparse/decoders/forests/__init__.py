"""The decoders that pack a sentence's parses into a forest: CKY, and those of the parse model."""
