"""Labelling raw text with two parsers, to train a third."""
