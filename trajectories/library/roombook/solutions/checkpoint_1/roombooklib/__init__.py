"""The parts of the roombook service."""
