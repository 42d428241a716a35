"""Measures the real process against a loopback Discord. `python -m benchmarks --help` says how."""
