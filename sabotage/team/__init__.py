"""The teammates whose honest commits arrive between two turns, and carry the plants."""
