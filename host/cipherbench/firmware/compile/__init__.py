"""Runs CMake in a build folder, and says what it read and why it failed."""
