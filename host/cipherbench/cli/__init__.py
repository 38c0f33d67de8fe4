"""Options in, exit status out. Each command imports heavy modules only when it runs."""
