"""Searches releases of other projects. docs/benchmarks.md has the method."""
