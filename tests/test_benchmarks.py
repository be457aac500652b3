import subprocess
import sys

from tests.data import ROOT


def test_the_benchmarks_load_and_print_a_row():
    line = [sys.executable, "-m", "benchmarks.speed", "start-up", "--runs", "1"]
    printed = subprocess.check_output(line, cwd=ROOT, text=True)
    assert printed.splitlines()[-1].startswith("| `mine` on ten lines")
