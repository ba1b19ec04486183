"""The decoders other than the default: CKY, and the parse model with its searches. See docs/decoders.md."""
