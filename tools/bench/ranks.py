"""bench/thermal.pic on two ranks: what the split costs, and how much of a message's delay is hidden."""

import argparse
import re
import tempfile
from dataclasses import dataclass
from pathlib import Path

from tools.bench.pic import DECK
from tools.bench.row import last_number
from tools.programs import mote, run

STEPS = 30


@dataclass(frozen=True)
class Step:
    seconds: float
    message_seconds: float
    bytes_sent: float
    rounds: float

    def __str__(self) -> str:
        return f"{1e3 * self.seconds:9.3f} ms a step, {1e3 * self.message_seconds:.3f} of it on messages"


def time_step(ranks: int, device: str, cells: int, delay: float, folder: Path) -> Step:
    command: list[str | Path] = ["mpiexec", "-n", str(ranks), mote(), "run", DECK, "--device", device]
    command += ["--threads", "1", f"my_constants.n={cells}", f"max_step={STEPS}"]
    output = run(command, folder, {"MOTE_DELAY_MICROSECONDS": str(1e6 * delay)})
    messages = sum(map(float, re.findall(r"messages +(\S+) s", output)))
    sent = re.search(r"sent (\d+) bytes a step, in (\S+) rounds", output)
    bytes_sent, rounds = map(float, sent.groups()) if sent else (0.0, 0.0)
    return Step(last_number(r"\n +steps +(\S+) s", output) / STEPS, messages / STEPS, bytes_sent, rounds)


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m tools.bench.ranks", description=__doc__)
    parser.add_argument("--device", choices=["cpu", "gpu"], default="cpu")
    parser.add_argument("--cells", type=int, default=64, help="along each axis")
    parser.add_argument("--delay", type=float, default=1e-3, help="seconds added to every message")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory(prefix="mote-bench-") as scratch:
        one, two, delayed = (
            time_step(ranks, options.device, options.cells, delay, Path(scratch))
            for ranks, delay in ((1, 0.0), (2, 0.0), (2, options.delay))
        )
    print(f"One rank      {one}")
    print(f"Two ranks     {two}; {one.seconds / two.seconds:.2f} times as fast")
    print(f"With a delay  {delayed}; unhidden, it would add {1e3 * two.rounds * options.delay:.3f} ms")
    print(f"A rank sends {two.bytes_sent:.0f} bytes a step, in {two.rounds:g} rounds")


if __name__ == "__main__":
    main()
