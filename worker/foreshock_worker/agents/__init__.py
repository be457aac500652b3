"""The running worker: the intake and mining agents, and the Faust app that runs them."""
