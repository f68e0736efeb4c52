"""The parts of planting that depend on a project's language, with one package for each."""
