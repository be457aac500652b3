"""What `findings`, `warnings`, `incidents` and `history` share. They only read."""

import click

FOLLOW = click.Option(
    ["-f", "--follow"], is_flag=True, help="go on to print each change, until stopped"
)
WITH_CLOSED = click.Option(
    ["--all", "with_closed"], is_flag=True, help="add the closed ones that the topic still has"
)
