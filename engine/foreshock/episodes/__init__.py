"""The miner of the two papers: frequent episodes, and the rules of `all` and `pruned`."""
