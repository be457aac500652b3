"""The running worker: a Faust app, and the services, timers and agent that it runs.

| in | is | and |
|---|---|---|
| `intake/` | a service | routes each input event to the partition that owns its key |
| `mining/` | a service | learns from the routed events, and publishes what comes of them |
| `ticker.py` | a timer | tells the partitions that time has passed |
| `topology.py` | a timer | takes up a changed topology file |
| `trimmer.py` | an agent | deletes the records that a snapshot has replaced |
"""
