"""Small scripts that put each fix and minimiser through its options. Each prints a table every ten steps."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path

from tools.conformance.case import Case, Measure
from tools.conformance.lammps_scripts import LIMITS
from tools.lammps import relative_error, run_script, thermo_tables

# Two kinds of atom in a slab, with room below and above it.
SLAB = """
boundary p p f
lattice fcc 0.8 origin 0.1 0.1 0.1
region box block 0 4 0 4 -1 4
create_box 2 box
region slab block INF INF INF INF 0 3
region left block INF 1.9 INF INF INF INF
create_atoms 1 region slab
group left region left
group right subtract all left
set group left type 2
mass 1 1
mass 2 2.5
pair_style lj/cut 2.5
pair_coeff * * 1 1
pair_modify shift yes
velocity all create 1.2 4711 loop geom
variable wave equal 1+0.5*sin(step/10)
"""

# The same in units whose conversion factors are not 1.
ARGON = """
units real
lattice fcc 5.4
region box block 0 4 0 4 0 4
create_box 1 box
create_atoms 1 box
mass 1 39.95
pair_style lj/cut 8
pair_coeff * * 0.238 3.405
pair_modify shift yes
velocity all create 150 4711 loop geom
timestep 5
"""

NVE = SLAB + "fix nve all nve\n"
RUN = "run 60\nrun 40"


def entries(count: int, fix: str = "1") -> str:
    return " ".join(f"f_{fix}[{i + 1}]" for i in range(count))


def script(system: str, commands: str, columns: str = "", run: str = RUN) -> str:
    lines = "\n".join(command.strip() for command in commands.split(";"))
    return (
        f"{system}{lines}\nthermo_style custom step temp pe press ecouple {columns}\n"
        f"thermo_modify format float %.15g\nthermo 10\n{run}\n"
    )


def minimization(commands: str, limits: str = "0 0 60 1000", system: str = SLAB) -> str:
    return script(system + "fix nve all nve\nrun 30\n", commands, "fnorm fmax dt", f"minimize {limits}")


FIX_SCRIPTS = {
    "nve-limit": script(SLAB, "fix 1 all nve/limit 0.008", "f_1"),
    "nve-limit-real": script(ARGON, "fix 1 all nve/limit 0.015", "f_1"),
    "nvt": script(SLAB, "fix 1 all nvt temp 1.2 0.6 0.1", "f_1 c_1_temp " + entries(12)),
    "nvt-drag": script(ARGON, "fix 1 all nvt temp 90 120 100 drag 0.5 tchain 4 tloop 3", entries(16)),
    "nvt-bias": script(
        SLAB,
        """fix 1 left nvt temp 1 1 0.1 tchain 1; compute t left temp/partial 1 0 1; fix_modify 1 temp t
        fix 2 right nvt temp 2 2 0.2; fix 3 all momentum 7 linear 1 1 1""",
        "f_1 f_2",
    ),
    "nvt-region": script(
        SLAB, "fix 1 all nvt temp 1 1 0.1; compute t all temp/region left; fix_modify 1 temp t", "f_1 c_t"
    ),
    "langevin-friction": script(
        NVE, "fix 1 all langevin 0 0 0.5 1 scale 2 3 tally yes zero yes", "f_1", "run 100"
    ),
    "langevin-real": script(ARGON, "fix 0 all nve; fix 1 all langevin 0 0 500 1 tally yes", "f_1"),
    "temp-rescale": script(NVE, "fix 1 all temp/rescale 5 1.2 0.5 0.05 0.7", "f_1"),
    "temp-rescale-region": script(
        NVE, "fix 1 all temp/rescale 10 v_wave 0 0 1; compute t all temp/region left; fix_modify 1 temp t"
    ),
    "temp-berendsen": script(ARGON, "fix 0 all nve; fix 1 all temp/berendsen 150 50 100", "f_1"),
    "momentum": script(
        NVE, "fix 1 left momentum 3 linear 1 0 1; fix 2 right momentum 4 linear 1 1 1 angular rescale"
    ),
    "setforce": script(
        NVE, "variable f atom 0.1*z; fix 1 all setforce v_wave NULL v_f region left", entries(3)
    ),
    "addforce": script(
        NVE,
        "fix 1 left addforce 1 -2 0.5; fix_modify 1 energy yes virial yes",
        "f_1 pxy pxz pyz " + entries(3),
    ),
    "addforce-variable": script(
        NVE,
        """variable f atom -z; variable e atom z^2/2
        fix 1 all addforce v_wave 0 v_f energy v_e every 2 region left; fix_modify 1 energy yes""",
        "f_1 " + entries(3),
    ),
    "aveforce": script(NVE, "fix 1 all aveforce NULL v_wave -0.5 region left", entries(3)),
    "indent": script(
        NVE,
        """fix 1 all indent 10 sphere v_wave 0.2 3 1.2; fix_modify 1 energy yes
        fix 2 left indent 2 cylinder y 2 1.5 1.6 side in; fix 3 all indent 5 plane z 0.9 lo units box
        fix 4 all indent 5 plane z 2.5 hi""",
        " ".join(f"f_{fix} {entries(3, fix)}" for fix in "1234"),
    ),
    "wall-reflect": script(
        NVE,
        "variable top equal 2.7+step/2000; fix 1 all wall/reflect zlo 0 zhi v_top",
    ),
    "wall-lj93": script(
        NVE,
        """variable top equal 3.2+step/2000; fix 1 all wall/lj93 zhi v_top v_wave 1 2.5 zlo EDGE 2 1.5 3
        fix_modify 1 energy yes virial yes""",
        "f_1 pzz " + entries(2),
    ),
    "spring": script(
        NVE,
        """fix 1 all spring tether 50 1 NULL 3 0.5; fix 2 left spring couple right 80 1 0.5 NULL 3
        fix_modify 1 energy yes; fix_modify 2 energy yes""",
        f"f_1 f_2 {entries(4)} {entries(4, '2')}",
    ),
    "recenter": script(
        NVE,
        "fix 1 left recenter INIT 1.9 NULL; fix 2 right recenter NULL NULL 0.47 units fraction shift all",
        f"f_1 f_2 {entries(3)} {entries(3, '2')}",
        "run 100",
    ),
    "cg": minimization(""),
    "cg-energy": minimization("", "1e-5 0 100 1000", ARGON),
    # Short, since backtracking magnifies rounding: in LAMMPS itself, over a millionfold in 80 iterations.
    "cg-backtrack": minimization("min_modify line backtrack dmax 0.2 norm inf", "0 1.7 100 1000"),
    "cg-fixes": minimization(
        """fix 1 all indent 10 sphere 2 2 3.5 1.5; fix 2 all wall/lj93 zlo -0.5 1 1 2.5
        fix 3 left setforce 0 NULL 0; fix_modify 1 energy yes; fix_modify 2 energy yes""",
        "0 0 100 70",
    ),
    "sd": minimization("min_style sd; min_modify norm max", "0 1 60 1000"),
    "fire": minimization("min_style fire", "0 0 100 10"),
    "fire-real": minimization("min_style fire", "1e-7 0 100 1000", ARGON),
    "fire-verlet": minimization("min_style fire; min_modify integrator verlet delaystep 3 dmax 0.01 tmax 6"),
    "fire-leapfrog": minimization("min_style fire; min_modify integrator leapfrog initialdelay no tmin 0.3"),
    "fire-explicit": minimization(
        """min_style fire; min_modify integrator eulerexplicit halfstepback no delaystep 5 alpha0 0.1
        min_modify dtgrow 1.2 dtshrink 0.4 alphashrink 0.9"""
    ),
}


def compare(text: str, folder: Path) -> Iterator[Measure]:
    references = thermo_tables(run_script("lammps", text, folder / "lammps"))
    # A line search decides by small differences of energies, so in single it soon takes a path of its own.
    searches_lines = "minimize" in text and "min_style fire" not in text
    for precision in ["double"] if searches_lines else LIMITS:
        tables = thermo_tables(run_script(precision, text, folder / precision))
        for number, (table, reference) in enumerate(zip(tables, references, strict=True), 1):
            for column, values in reference.items():
                error = relative_error(table[column], values)
                yield Measure(f"run {number}, {precision}, {column}", error, LIMITS[precision])


def cases(_corpus: Path) -> Iterator[Case]:
    for name, text in FIX_SCRIPTS.items():
        yield Case(f"lammps/fixes/{name}", partial(compare, text))
