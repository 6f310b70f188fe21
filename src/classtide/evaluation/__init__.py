"""Scores trained models and the default one. It needs no torch."""
