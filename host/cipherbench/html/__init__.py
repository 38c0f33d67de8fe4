"""Results in, an HTML page out."""
