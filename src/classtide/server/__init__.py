"""Live classes, self-paced lessons and uploads, over HTTP."""
