"""Whether the table holds groups at all."""
