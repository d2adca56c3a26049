"""bench/thermal.pic: at full size on a GPU, and at 32 cells a side on the CPU, beside WarpX."""

import sys
from collections.abc import Iterator, Sequence
from pathlib import Path

from tools.bench.row import Row, last_number
from tools.programs import ROOT, ProgramError, mote, peer, run

DECK = ROOT / "bench" / "thermal.pic"
CPU_CELLS, CPU_STEPS, PER_CELL = 32, 40, 25
# By order: PIConGPU 0.8's own Thermal benchmark on an H100, in single precision, with its EmZ deposition.
PICONGPU = {1: 0.204, 2: 0.411, 3: 1.015}


def time_mote(arguments: Sequence[str], folder: Path) -> tuple[float, float]:
    output = run([mote(), "run", DECK, *arguments], folder)
    return last_number(r"(\S+) ns per particle-step", output), last_number(
        r"([\d.]+) bytes a particle", output
    )


def time_warpx(arguments: Sequence[str], folder: Path) -> float | None:
    try:
        program = peer("warpx", "warpx.3d")
    except ProgramError as error:
        print(f"WarpX is not timed: {error}", file=sys.stderr)
        return None
    output = run([program, DECK, *arguments, "warpx.verbose=1"], folder)
    return 1e9 * last_number(r"Evolve time = (\S+) s", output) / (CPU_STEPS * PER_CELL * CPU_CELLS**3)


def rows(device: str, folder: Path) -> Iterator[Row]:
    for order, quoted in PICONGPU.items():
        keys = [f"algo.particle_shape={order}"]
        if device == "gpu":
            measured = time_mote([*keys, "--device", "gpu"], folder)
            yield Row(f"thermal.pic, order {order}, GPU, single", *measured, "PIConGPU, H100, quoted", quoted)
            continue
        keys += [f"my_constants.n={CPU_CELLS}", f"max_step={CPU_STEPS}"]
        warpx = time_warpx(keys, folder)
        for precision in ("single", "double"):
            measured = time_mote([*keys, "--device", "cpu", "--precision", precision], folder)
            yield Row(f"thermal.pic, order {order}, CPU, {precision}", *measured, "WarpX, double", warpx)
