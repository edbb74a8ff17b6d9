"""Fit a learning rule to the choices that a person or an animal made."""
