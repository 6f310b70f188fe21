"""Labelled data: reading it, splitting it, auditing it and turning it into features."""
