"""The one episode loop, run over many seeds, and what it records."""
