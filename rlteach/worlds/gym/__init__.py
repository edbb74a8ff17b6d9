"""Gymnasium's environments as our worlds, and ours as its environments."""
