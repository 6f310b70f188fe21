"""From learners' frames to stored readings."""
