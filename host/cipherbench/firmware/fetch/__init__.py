"""Gets what a build needs: library sources, compilers and a west workspace."""
