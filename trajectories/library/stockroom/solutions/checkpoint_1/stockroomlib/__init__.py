"""The parts of the stockroom command."""
