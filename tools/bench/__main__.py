"""Prints one table of Mote's speed beside its peers'. OMP_NUM_THREADS sets the threads of both."""

import argparse
import re
import sys
import tempfile
from collections.abc import Callable, Iterable
from pathlib import Path

from tools.bench import md, pic
from tools.bench.row import Row
from tools.programs import ROOT, ProgramError, mote, run

# Each takes "cpu" or "gpu", and a scratch folder.
SUITES: dict[str, Callable[[str, Path], Iterable[Row]]] = {"pic": pic.rows, "md": md.rows}
LINE = "| {:<38} | {:>8} | {:<24} | {:>8} | {:>6} | {:>10} |"


def print_row(row: Row) -> None:
    peer_time, ratio = (
        (f"{row.peer_time:.4g}", f"{row.peer_time / row.time:.1f}") if row.peer_time else ("-", "-")
    )
    print(
        LINE.format(row.case, f"{row.time:.4g}", row.peer, peer_time, ratio, f"{row.bytes_each:.1f}"),
        flush=True,
    )


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m tools.bench", description=__doc__)
    parser.add_argument("--device", choices=["cpu", "gpu"], help="the default is each that is there")
    parser.add_argument("--only", choices=SUITES)
    options = parser.parse_args()
    machine = run([mote(), "info"], ROOT)
    present = ["cpu"] if re.search(r"^GPU +none", machine, re.MULTILINE) else ["gpu", "cpu"]
    print(f"{machine}\nTimes are ns for one particle in one step, without set-up and output.\n")
    print(LINE.format("Case", "Mote", "Peer", "Its time", "Ratio", "Bytes each"))
    print(LINE.format(*[""] * 6).replace(" ", "-"))
    with tempfile.TemporaryDirectory(prefix="mote-bench-") as scratch:
        for device in [options.device] if options.device else present:
            for name in [options.only] if options.only else SUITES:
                for row in SUITES[name](device, Path(scratch)):
                    print_row(row)


if __name__ == "__main__":
    try:
        main()
    except ProgramError as error:
        sys.exit(str(error))
