"""The gate: whether a branch or a staged change makes the code worse than a team allows."""
