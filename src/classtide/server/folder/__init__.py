"""The data folder: lesson videos, and uploads that wait for their analysis."""
