"""The miner of significant rules and groups: what follows what, more often than chance."""
