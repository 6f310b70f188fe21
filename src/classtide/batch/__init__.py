"""From the inputs that a user names to folders of results."""
