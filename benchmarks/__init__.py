"""Timings beside the peers. Run `python -m benchmarks`; docs/speed.md has the results."""
