"""A table in, an `Analysis` out. Start at `runner.py`."""
