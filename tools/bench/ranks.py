"""bench/thermal.pic on two ranks: what the split costs, and how much of a message's delay is hidden."""

import argparse
import re
import tempfile
from pathlib import Path

from tools.bench.pic import DECK
from tools.bench.row import last_number
from tools.programs import mote, run

STEPS = 30
# The particles, the currents, and then B, E and B.
EXCHANGES_PER_STEP = 5


def step_seconds(ranks: int, device: str, cells: int, delay: float, folder: Path) -> tuple[float, float]:
    """The time of a step, and the part of it that was spent on messages."""
    command: list[str | Path] = ["mpiexec", "-n", str(ranks), mote(), "run", DECK, "--device", device]
    command += ["--threads", "1", f"my_constants.n={cells}", f"max_step={STEPS}"]
    output = run(command, folder, {"MOTE_DELAY_MICROSECONDS": str(1e6 * delay)})
    messages = sum(map(float, re.findall(r"messages +(\S+) s", output)))
    return last_number(r"\n +steps +(\S+) s", output) / STEPS, messages / STEPS


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m tools.bench.ranks", description=__doc__)
    parser.add_argument("--device", choices=["cpu", "gpu"], default="cpu")
    parser.add_argument("--cells", type=int, default=64, help="along each axis")
    parser.add_argument("--delay", type=float, default=1e-3, help="seconds added to every message")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory(prefix="mote-bench-") as scratch:
        one, two, delayed = (
            step_seconds(ranks, options.device, options.cells, delay, Path(scratch))
            for ranks, delay in ((1, 0.0), (2, 0.0), (2, options.delay))
        )
    print(f"One rank      {1e3 * one[0]:9.3f} ms a step")
    print(f"Two ranks     {1e3 * two[0]:9.3f} ms a step, {1e3 * two[1]:.3f} of it on messages")
    print(f"Speed-up      {one[0] / two[0]:9.3f}")
    print(f"With a delay  {1e3 * delayed[0]:9.3f} ms a step, {1e3 * delayed[1]:.3f} of it on messages")
    print(f"Unhidden, the delay would add {1e3 * EXCHANGES_PER_STEP * options.delay:.3f} ms a step")


if __name__ == "__main__":
    main()
