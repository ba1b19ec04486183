"""What every decoder works with: a search's inputs, the costs of its steps, and its outputs."""
