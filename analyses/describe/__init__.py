"""What sets each group apart, in the table's own units."""
