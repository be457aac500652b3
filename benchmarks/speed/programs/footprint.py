"""Mines a made-up fleet of KEYS and EVENTS. Prints CPU-seconds, megabytes and rules found."""

import gc
import sys
import tracemalloc

from benchmarks.speed.measure import cpu_of
from benchmarks.speed.streams import telecom_like
from foreshock import Miner
from foreshock.forest import Forest

keys, events, days = map(int, sys.argv[1:])
stream = telecom_like(keys, events, days)
gc.disable()


def mine(forest):
    forest.add(*stream)
    forest.count()
    return forest.review()


seconds = cpu_of(mine, Forest(Miner().settings))
tracemalloc.start()
rules = mine(Forest(Miner().settings))
print(seconds, tracemalloc.get_traced_memory()[1] / 1e6, len(rules))
