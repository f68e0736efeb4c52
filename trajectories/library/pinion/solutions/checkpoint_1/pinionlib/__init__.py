"""The parts of the pinion command."""
