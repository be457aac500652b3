"""Desbordante's AFEM on FILE, with SUPPORT and WINDOW, on every core. Writes to OUTPUT."""

import sys

import desbordante

path, output, support, window = sys.argv[1:]
miner = desbordante.fem.AFEM()
miner.load_data(sequence=path)
miner.execute(minsup=int(support), window_size=int(window), threads=0)
with open(output, "w") as file:
    file.writelines(f"{episode}\n" for episode in miner.get_frequent_episodes())
