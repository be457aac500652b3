"""Learns which alarms lead to which. No Kafka, no files and no clock: see `Miner`."""
