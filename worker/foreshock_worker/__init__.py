"""All of Foreshock's input and output: the worker, the commands and their settings."""
