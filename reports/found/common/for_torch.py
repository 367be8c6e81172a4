"""PyTorch, set up as its reproducers need it."""

from importlib import import_module

# Imported by name, so that this file's types can be checked without the library.
torch = import_module("torch")
torch.set_num_threads(1)

REFUSALS = (RuntimeError, IndexError, ValueError, TypeError)
