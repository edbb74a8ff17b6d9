"""The checks behind the notebooks' exercises, one module for each notebook."""
