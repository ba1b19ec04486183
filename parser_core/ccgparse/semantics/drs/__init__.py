"""Discourse representation structures, by the conventions of the Parallel Meaning Bank (release 2.2.0)."""
