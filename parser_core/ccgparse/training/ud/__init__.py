"""Training a model's scorer of Universal Dependencies."""
