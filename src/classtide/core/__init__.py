"""The types that every stage exchanges."""
