"""Sayso's speed and memory, beside its peers: `python -m benchmarks --help`."""
