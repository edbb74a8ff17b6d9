"""The one way to bind controls to a picture."""
