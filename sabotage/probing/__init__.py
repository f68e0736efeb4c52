"""Run canaries, controls and a workspace's own tests, on disposable copies of the code."""
