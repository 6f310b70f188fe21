"""From frames to tracked faces and their cues."""
