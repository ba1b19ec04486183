"""The entry point that an editable install of release 0.1.0 recorded for spaCy."""

from ccgparse.api.spacy_component import make_component

__all__ = ["make_component"]
