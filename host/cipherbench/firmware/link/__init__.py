"""Makes units from a compiled build folder, and shares them out between images."""
