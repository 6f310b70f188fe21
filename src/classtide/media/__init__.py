"""From files and cameras to frames and text."""
