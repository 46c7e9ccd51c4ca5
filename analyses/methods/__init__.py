"""The clustering methods, one file each, behind `protocol.py`."""
