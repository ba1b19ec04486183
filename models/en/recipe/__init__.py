"""The recipe of the shipped English model."""
