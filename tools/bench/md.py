"""bench/*.lmp: at about 2 million atoms on a GPU, and at 32,000 on the CPU, beside LAMMPS."""

import os
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path

from tools.bench.row import Row, last_number
from tools.programs import POTENTIALS, ROOT, ProgramError, mote, peer, run

CPU_CELLS, CPU_STEPS, GPU_STEPS = 20, 200, 1000
# By script and cells a side: LAMMPS of October 2024 with KOKKOS on an H100, in 1e9 atom-steps a second.
KOKKOS = {("liquid", 20): 0.25, ("liquid", 80): 1.05, ("copper", 80): 0.35, ("fluid", 136): 1.35}


def run_script(
    start: Sequence[str | Path], name: str, cells: int, steps: int, folder: Path
) -> tuple[float, str]:
    script: list[str | Path] = [
        "-in",
        ROOT / "bench" / f"{name}.lmp",
        "-var",
        "n",
        str(cells),
        "-var",
        "steps",
        str(steps),
    ]
    threads = os.environ.get("OMP_NUM_THREADS", str(len(os.sched_getaffinity(0))))
    output = run(
        [*start, *script], folder, {"LAMMPS_POTENTIALS": str(POTENTIALS), "OMP_NUM_THREADS": threads}
    )
    return 1e9 * last_number(r"Loop time of (\S+)", output) / (4 * cells**3 * steps), output


def time_mote(device: str, precision: str, name: str, cells: int, folder: Path) -> tuple[float, float]:
    steps = GPU_STEPS if device == "gpu" else CPU_STEPS
    time, output = run_script(
        [mote(), "--device", device, "--precision", precision], name, cells, steps, folder
    )
    return time, last_number(r"(\d+) bytes an atom", output)


def time_lammps(name: str, folder: Path) -> float | None:
    try:
        program = peer("lammps", "lmp")
    except ProgramError as error:
        print(f"LAMMPS is not timed: {error}", file=sys.stderr)
        return None
    return run_script([program, "-suffix", "omp"], name, CPU_CELLS, CPU_STEPS, folder)[0]


def rows(device: str, folder: Path) -> Iterator[Row]:
    for name, cells in (
        KOKKOS if device == "gpu" else [(name, CPU_CELLS) for name in ("liquid", "copper", "fluid")]
    ):
        if device == "gpu":
            other: tuple[str, float | None] = ("LAMMPS, H100, quoted", 1 / KOKKOS[name, cells])
        else:
            other = ("LAMMPS OPENMP, double", time_lammps(name, folder))
        for precision in ("single", "double"):
            measured = time_mote(device, precision, name, cells, folder)
            yield Row(f"{name}.lmp, n = {cells}, {device.upper()}, {precision}", *measured, *other)
