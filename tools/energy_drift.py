"""A long test: over 100,000 NVE steps, the energy may drift at most twice as far as in LAMMPS."""

import argparse
import sys
import tempfile
from pathlib import Path

import numpy as np

from tools.lammps import run_script, thermo_tables
from tools.programs import ProgramError

STEPS, ALLOWED_RATIO = 100_000, 2
SYSTEMS = {
    "Lennard-Jones": (
        "units lj\nlattice fcc 0.8442",
        "mass 1 1\npair_style lj/cut 2.5\npair_coeff 1 1 1 1\npair_modify shift yes",
        1.44,
    ),
    "copper": (
        "units metal\nlattice fcc 3.615",
        "pair_style eam\npair_coeff 1 1 Cu_u3.eam\nneighbor 1 bin",
        1600,
    ),
}
SCRIPT = """
{lattice}
region box block 0 4 0 4 0 4
create_box 1 box
create_atoms 1 box
{pair}
velocity all create {temperature} {seed} loop geom
fix move all nve
timestep 0.005
run 1000
thermo_style custom step etotal
thermo_modify norm yes format float %.15g
thermo 100
run {steps}
"""


def drift(program: str, system: str, seed: int, folder: Path) -> float:
    """The change in an atom's total energy over the run, along the line that fits it best."""
    lattice, pair, temperature = SYSTEMS[system]
    script = SCRIPT.format(lattice=lattice, pair=pair, temperature=temperature, seed=seed, steps=STEPS)
    table = thermo_tables(run_script(program, script, folder))[-1]
    return float(np.polyfit(table["Step"], table["TotEng"], 1)[0]) * STEPS


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m tools.energy_drift", description=__doc__)
    parser.add_argument("--seeds", type=int, default=8)
    parser.add_argument("--only", choices=SYSTEMS)
    options = parser.parse_args()
    passed = True
    with tempfile.TemporaryDirectory(prefix="mote-drift-") as scratch:
        for system in [options.only] if options.only else SYSTEMS:
            means = {}
            for program in ("lammps", "single", "double"):
                drifts = [drift(program, system, 1 + seed, Path(scratch)) for seed in range(options.seeds)]
                means[program] = float(np.mean(np.abs(drifts)))
                ratio = means[program] / means["lammps"]
                passed &= ratio <= ALLOWED_RATIO
                print(
                    f"{system}, {program}: mean drift {means[program]:.2e}, {ratio:.2f} of LAMMPS's",
                    flush=True,
                )
    return 0 if passed else 1


if __name__ == "__main__":
    try:
        sys.exit(main())
    except ProgramError as error:
        sys.exit(str(error))
