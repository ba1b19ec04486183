"""The papers' experiments on any treebank. See docs/experiments.md."""
