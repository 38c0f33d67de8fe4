"""Turns what the user asked for into the settings of a build."""
