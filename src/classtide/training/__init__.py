"""Trains and exports models. The only package that uses torch."""
