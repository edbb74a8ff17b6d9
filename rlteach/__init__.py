"""Reinforcement learning that you can read, compiled so that a slider can rerun it."""

import lazy_loader

# The public names are in __init__.pyi. Each is imported on first use, since Matplotlib, SciPy,
# ipywidgets and Gymnasium are slow to load.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
