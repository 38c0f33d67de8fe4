"""Branches and addresses that depend on secrets."""
