"""Which of all the candidate groupings to recommend."""
