"""The lecture's tables, and map outlines."""
