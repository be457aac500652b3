"""The store that both miners read: keys, pools and their events, and what is forgotten."""
