"""A few general panels, and a canvas that redraws them quickly."""
