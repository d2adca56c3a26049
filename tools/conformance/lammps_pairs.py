"""Every pair style: forces, energies and stresses of each atom, and then a short run."""

import math
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from tools.conformance.case import Case, Measure
from tools.lammps import read_dump, relative_error, run_script, thermo_tables

LIMITS = {"double": 1e-9, "single": 1e-4}

REDUCED = "units lj\nlattice fcc 0.85"
METAL = "units metal\nlattice fcc {}"
DIAMOND = "units metal\nlattice diamond {}"
LJ = "pair_style lj/cut 2.5\npair_coeff 1 1 1 1\npair_coeff 2 2 0.6 0.9 2.2\n"
BUCK = "pair_style buck 6\npair_coeff * * 3000 0.28 30\npair_coeff 1 2 2000 0.3 10 5\n"
MORSE = "pair_style morse 6\npair_coeff * * 0.34 1.36 2.87\npair_coeff 2 1 0.3 1.5 2.7 5\n"
TABLE = "pair_style table {}\npair_coeff 1 1 ../t LISTED\npair_coeff 1 2 ../t R 2.3\npair_coeff 2 2 ../t RSQ"

# The lattice, and the commands for two types.
SYSTEMS = {
    "lj": (REDUCED, LJ),
    "lj-arithmetic-shift": (REDUCED, LJ + "pair_modify mix arithmetic shift yes"),
    "lj-sixthpower-tail": (REDUCED, LJ + "pair_modify mix sixthpower tail yes"),
    "lj-exclude": (REDUCED, LJ + "group some id 1:99\nneigh_modify exclude type 2 2 exclude group some some"),
    "lj-si": (
        "units si\nlattice fcc 5.4e-10",
        "mass * 6.6e-26\ntimestep 4e-15\nneighbor 1e-10 bin\npair_style lj/cut 8.5e-10\n"
        "pair_coeff * * 1.65e-21 3.4e-10",
    ),
    "morse-shift": (METAL.format(3.6), MORSE + "pair_modify shift yes"),
    "buck-shift": (METAL.format(4.2), BUCK + "pair_modify shift yes"),
    "buck-tail": (METAL.format(4.2), BUCK + "pair_modify tail yes"),
    "soft": (REDUCED, "pair_style soft 1.8\npair_coeff 1 1 10\npair_coeff 2 2 20 1.5"),
    "table-lookup": (REDUCED, TABLE.format("lookup 200")),
    "table-linear": (REDUCED, TABLE.format("linear 300")),
    "table-spline": (REDUCED, TABLE.format("spline 40")),
    "eam": (METAL.format(3.7), "pair_style eam\npair_coeff 1 1 Al_jnp.eam\npair_coeff 2 2 Cu_u3.eam"),
    "eam-real": ("units real\nlattice fcc 3.52", "pair_style eam\npair_coeff * * Ni_u3.eam"),
    "eam-alloy": (METAL.format(3.6), "pair_style eam/alloy\npair_coeff * * CuNi.eam.alloy Cu Ni"),
    "eam-fs": (METAL.format(3.8), "pair_style eam/fs\npair_coeff * * AlFe_mm.eam.fs Fe Al"),
    "sw": (DIAMOND.format(5.0), "pair_style sw\npair_coeff * * Si.sw Si Si"),
    "sw-compound": (DIAMOND.format(4.5), "pair_style sw\npair_coeff * * GaN.sw Ga N"),
    "tersoff": (DIAMOND.format(4.9), "pair_style tersoff\npair_coeff * * Si.tersoff Si Si"),
    "tersoff-compound": (DIAMOND.format(4.3), "pair_style tersoff\npair_coeff * * SiC.tersoff Si C"),
}

# The box is thinner than twice the cutoff along z, and shrink-wrapped along y.
SCRIPT = """
boundary p s p
{lattice}
region box block 0 4 0 3 0 2
create_box 2 box
create_atoms 1 box
set group all type/fraction 2 0.4 12345
variable a atom 0.04*xlat*sin(1.7*id)
variable b atom 0.04*xlat*sin(2.9*id)
variable c atom 0.04*xlat*sin(0.37*id*id)
displace_atoms all move v_a v_b v_c units box
mass * 50
{pair}
compute energy all pe/atom
compute stress all stress/atom NULL pair
dump atoms all custom 100 atoms.dump id fx fy fz c_energy c_stress[*]
dump_modify atoms format float %.15g
velocity all create 1.0 4711 loop geom
fix move all nve
thermo_style custom step pe ke pxx pyy pzz pxy ly
thermo_modify format float %.15g
thermo 5
run 20
"""


def table_section(keyword: str, parameters: str, distances: list[float]) -> str:
    rows = (
        f"{i} {r!r} {4 * (r**-12 - r**-6)!r} {24 * (2 * r**-13 - r**-7)!r}\n"
        for i, r in enumerate(distances, 1)
    )
    return f"{keyword}\nN {len(distances)} {parameters}\n\n{''.join(rows)}\n"


def tables() -> str:
    return (
        table_section("LISTED", "", [0.7 * 1.02**i for i in range(66)])
        + table_section("R", "R 0.75 2.5", [0.75 + 1.75 * i / 99 for i in range(100)])
        + table_section(
            "RSQ", "RSQ 0.7 2.4 FPRIME -89000 0.1", [math.sqrt(0.49 + 5.27 * i / 299) for i in range(300)]
        )
    )


def compare(lattice: str, pair: str, folder: Path) -> Iterator[Measure]:
    (folder / "t").write_text(tables())
    script = SCRIPT.format(lattice=lattice, pair=pair)
    (expected_thermo,) = thermo_tables(run_script("lammps", script, folder / "lammps"))
    expected = expected_thermo | read_dump(folder / "lammps" / "atoms.dump").columns
    for precision, limit in LIMITS.items():
        (thermo,) = thermo_tables(run_script(precision, script, folder / precision))
        found = thermo | read_dump(folder / precision / "atoms.dump").columns
        for name, values in expected.items():
            yield Measure(f"{precision}, {name}", relative_error(found[name], values), limit)


def cases(_corpus: Path) -> Iterator[Case]:
    for name, (lattice, pair) in SYSTEMS.items():
        yield Case(f"lammps/pair/{name}", partial(compare, lattice, pair))
