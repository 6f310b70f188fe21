"""What is said to and by a learning platform: LTI 1.3 and xAPI."""
