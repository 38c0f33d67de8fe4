"""The fastest verified build within a budget."""
