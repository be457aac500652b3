"""What findings are about: keys, and pools of keys."""
