"""The facts behind the lecture's questions, one file each."""
