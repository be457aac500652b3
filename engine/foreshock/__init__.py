"""Learns which alarms lead to which. No Kafka, no files and no clock: see `Miner`."""

from foreshock.miner import Miner
from foreshock.records import Finding
from foreshock.values import SettingError

__all__ = ["Finding", "Miner", "SettingError"]
