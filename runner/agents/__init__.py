"""The agents that can take a turn. `protocol` is what they share, and `registry` names them."""
