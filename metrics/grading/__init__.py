"""Run hidden tests on a disposable copy of a snapshot, and count the outcomes."""
