"""Verified symmetric-crypto benchmarks for microcontrollers."""

__version__ = "0.3.0"
