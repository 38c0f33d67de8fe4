"""A request in, results out. The commands call these, and so can a program."""
