"""Measures the catch rate on machine-made faults."""
