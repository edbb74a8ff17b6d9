"""Runs the episode loop over many seeds, and records what happens."""
