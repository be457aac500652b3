"""Trees that count episodes: serial ones as SFET does, and parallel ones as EMDO does."""
