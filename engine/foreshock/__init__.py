"""Learns which alarms lead to which. No Kafka, no files and no clock: see `Miner`."""

from foreshock.findings import Finding
from foreshock.miner import Miner
from foreshock.values import SettingError

__all__ = ["Finding", "Miner", "SettingError"]
