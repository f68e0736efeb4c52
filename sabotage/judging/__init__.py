"""From readings to verdicts and a score, and the evidence that stands beside them."""
