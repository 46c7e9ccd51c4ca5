"""What each column holds, and the part that it plays."""
