"""Groups' identities from run to run, and what changed."""
