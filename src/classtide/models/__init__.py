"""Trained model folders, and their preprocessing."""
