"""The input formats. Each is one module with a subclass of `Format`, listed in the catalogue."""
