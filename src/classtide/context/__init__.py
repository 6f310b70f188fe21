"""What was said and written during a lesson: transcripts and chats, and where they lie in a recording."""
