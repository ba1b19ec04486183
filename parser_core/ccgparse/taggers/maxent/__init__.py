"""The maximum-entropy multitagger. See docs/maxent.md."""
