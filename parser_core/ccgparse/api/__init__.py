"""The Python API and the spaCy component."""
