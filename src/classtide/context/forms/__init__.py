"""The forms in which meeting programs save transcripts and chats."""
