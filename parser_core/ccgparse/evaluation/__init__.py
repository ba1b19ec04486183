"""Scoring a model against gold data."""
