"""CKY, and the parse model with its decoders."""
