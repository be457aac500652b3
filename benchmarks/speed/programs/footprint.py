"""Mines a made-up fleet of KEYS, EVENTS, DAYS and TYPES. Prints CPU-seconds, megabytes, rules."""

import gc
import sys
import tracemalloc

from benchmarks.speed.measure import cpu_of
from benchmarks.speed.streams import telecom_like
from foreshock import Miner
from foreshock.forest import Forest

stream = telecom_like(*map(int, sys.argv[1:]))
gc.disable()


def mine(forest):
    forest.add(*stream)
    forest.count()
    return forest.review()


seconds = cpu_of(mine, Forest(Miner().settings))
tracemalloc.start()
rules = mine(Forest(Miner().settings))
print(seconds, tracemalloc.get_traced_memory()[1] / 1e6, len(rules))
