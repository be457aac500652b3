"""Rules between episodes, and the evidence for them."""
