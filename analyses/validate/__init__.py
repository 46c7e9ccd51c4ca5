"""How far the recommended grouping can be trusted."""
