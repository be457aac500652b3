"""One module for each command. Only the one that is called is imported.

A module has `GROUPS`, the settings dataclasses that it reads, and `main(config)`, which returns
the exit code. It may have `add_arguments(parser)`, for arguments that are not settings.
"""
