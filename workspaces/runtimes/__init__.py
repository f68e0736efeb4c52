"""What a project's code needs in order to run, with one package for each language."""
