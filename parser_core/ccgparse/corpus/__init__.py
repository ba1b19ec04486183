"""Parsing whole corpora into resumable shards, on the local engine or on Ray. See docs/scaling.md."""
