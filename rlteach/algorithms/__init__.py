"""One small class for each algorithm: choose an action, and learn from what follows."""
