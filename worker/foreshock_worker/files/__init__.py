"""Reads events from files, as people export them."""

from argparse import ArgumentParser

from foreshock_worker.files.reading import read_events

__all__ = ["add_files_argument", "read_events"]


def add_files_argument(parser: ArgumentParser, nargs: str) -> None:
    kinds = "CSV, JSON, msgpack or SPMF, gzipped or not; - is standard input"
    parser.add_argument("files", nargs=nargs, metavar="FILE", help=kinds)
