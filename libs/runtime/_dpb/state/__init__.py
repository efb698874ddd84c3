"""The state schema: which objects are ours, what was audited and published, and each run."""
