"""Parses as flat arrays and as trees, and their dependencies."""
