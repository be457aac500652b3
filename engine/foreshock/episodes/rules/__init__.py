"""The rules between frequent episodes, as `all` and `pruned` report them."""
