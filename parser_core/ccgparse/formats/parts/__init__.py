"""What several formats share, and the compiled part of `json`."""
