"""Where the cycles of one timed call go."""
