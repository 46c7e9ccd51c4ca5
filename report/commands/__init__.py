"""One file for each command of `cluster-report`."""
