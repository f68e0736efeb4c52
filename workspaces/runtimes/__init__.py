"""What differs between languages: how a project's dependencies are installed, and its tests run."""
