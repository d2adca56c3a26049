"""The benchmarks on one and on two ranks of one thread each: the share of twice one rank's speed."""

import argparse
import statistics
import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path

from tools.bench.md import run_script
from tools.bench.row import last_number
from tools.programs import ROOT, mote, run

Timer = Callable[[list[str | Path], Path], float]


def time_deck(name: str, keys: str, start: list[str | Path], folder: Path) -> float:
    output = run(
        [*start, "run", ROOT / "bench" / name, *keys.split(), "--device", "cpu", "--threads", "1"], folder
    )
    return last_number(r"(\S+) ns per particle", output)


def time_script(name: str, cells: int, steps: int, start: list[str | Path], folder: Path) -> float:
    return run_script([*start, "--device", "cpu", "--threads", "1"], name, cells, steps, folder)[0]


CASES: dict[str, Timer] = {
    "thermal.pic, n = 32": partial(time_deck, "thermal.pic", "my_constants.n=32 max_step=20"),
    "wakefield.pic, 48 x 48 x 256": partial(
        time_deck, "wakefield.pic", "my_constants.nx=48 my_constants.ny=48 my_constants.nz=256 max_step=20"
    ),
    "liquid.lmp, n = 20": partial(time_script, "liquid", 20, 400),
    "copper.lmp, n = 20": partial(time_script, "copper", 20, 100),
    "fluid.lmp, n = 30": partial(time_script, "fluid", 30, 200),
    "chains.lmp, n = 7": partial(time_script, "chains", 7, 200),
}


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m tools.bench.two_ranks", description=__doc__)
    parser.add_argument("--repeats", type=int, default=5, help="the medians of that many runs are given")
    options = parser.parse_args()
    print(f"{'ns for a particle in a step':30}{'One rank':>10}{'Two':>10}{'Share':>8}")
    with tempfile.TemporaryDirectory(prefix="mote-bench-") as scratch:
        for case, timer in CASES.items():
            # In turns, so that a change in the machine's speed affects both alike.
            pairs = [
                [timer(["mpiexec", "-n", str(ranks), mote()], Path(scratch)) for ranks in (1, 2)]
                for _ in range(options.repeats)
            ]
            one, two = (statistics.median(times) for times in zip(*pairs, strict=True))
            print(f"{case:30}{one:10.1f}{two:10.1f}{one / (2 * two):8.0%}", flush=True)


if __name__ == "__main__":
    main()
