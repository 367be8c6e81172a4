"""Measures whether an accepted finding excuses itself, and only itself."""
