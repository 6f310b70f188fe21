"""Measures classtide against its targets. Run `python -m benchmarks [NAME]` in a checkout."""
