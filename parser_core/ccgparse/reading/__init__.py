"""From files to sources, by the same code for `parse` and `corpus`."""
