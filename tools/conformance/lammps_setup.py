"""Set-up commands and formulas, in scripts written for Mote, against what LAMMPS makes of them."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np

from tools.conformance.case import Case, Measure
from tools.lammps import read_dump, relative_error, run_script

BOX = """
    region box block -2 2 0 3 1 4
    create_box 3 box
    mass 1 1.0
    mass 2* 2.5
    pair_style lj/cut 2.5
    pair_coeff * * 1 1
"""
FCC = f"lattice fcc 0.9 {BOX} create_atoms 1 box\n"
MIXED = FCC + "set group all type/fraction 2 0.4 99 \n group two type 2 \n region ball sphere 0 1 2 1.2\n"
PLANE = (
    "dimension 2 \n boundary p s p \n lattice {} 0.8"
    + BOX.replace("1 4", "-0.3 0.3")
    + "create_atoms 1 box\n"
)
# Velocities that are seeded by position show any bit of a position that differs.
GEOM = "\n velocity all create 1.5 321 loop geom\n"

SCRIPTS = {
    **{
        f"lattice-{style}": f"units metal \n lattice {style} 3.1 {BOX} create_atoms 2 box {GEOM}"
        for style in ("sc", "bcc", "hcp", "diamond")
    },
    **{f"lattice-{style}": PLANE.format(style) + GEOM for style in ("sq", "sq2", "hex")},
    "lattice-turned": f"""boundary s m f
        lattice fcc 0.7 origin 0.1 0.25 0.7 orient x 1 1 -2 orient y 1 -1 0 orient z -1 -1 -1 {BOX}
        create_atoms 1 box basis 2 3 basis 4 2 {GEOM}""",
    "lattice-custom": f"""
        lattice custom 1.1 a1 1 0.1 0 a2 0.5 0.9 0 a3 0 0.2 1.3 basis 0 0 0 basis 0.3 0.3 0.5 spacing 1 2 1.5
        {BOX} create_atoms 1 box {GEOM}""",
    "regions": f"""lattice hcp 3 {BOX}
        region a sphere 0 1 2 1.4
        region b cylinder y 0.5 2 0.9 EDGE 2.5 side out
        region c plane 0 1 2 1 -1 0.5
        region d cylinder x 1 2 1 INF INF units box
        region e intersect 3 a b c
        region f union 2 e d side out
        create_atoms 1 region e
        create_atoms 2 region f {GEOM}""",
    # Rounding puts sites on either side of the periodic faces.
    "regions-at-faces": f"""units metal
        lattice fcc 3.615 orient x 1 1 -2 orient y 1 1 1 orient z 1 -1 0 &
            spacing {6**0.5 / 2} {3**0.5} {2**0.5} {BOX}
        region low block INF INF 0 1.4 INF INF
        region left block EDGE 0.1 1.5 INF EDGE EDGE
        create_atoms 1 region low
        create_atoms 2 region left
        set region low type 3 {GEOM}""",
    "single-and-random": f"""lattice sc 0.3 spacing 1.1 1.4 0.9 {BOX}
        region ball sphere 0 1.5 2.5 1.4
        create_atoms 1 single 0.3 1 2
        create_atoms 2 single 7 -1 2 remap yes units box
        create_atoms 3 random 20 4711 ball
        create_atoms 1 random 40 12 NULL overlap 0.9 maxtry 30 {GEOM}""",
    "velocity-create": f"""{MIXED}
        velocity all create 2 77 dist gaussian rot yes
        velocity two create 1 5 loop local mom no sum yes""",
    "velocity-change": f"""{MIXED}
        compute flat two temp/partial 1 0 1
        compute inner all temp/region ball
        variable swirl atom 0.1*y-z*type
        velocity all create 2 77 temp inner
        velocity two set NULL v_swirl 0.2 sum yes
        velocity all ramp vz -1 1 x -1 1.5 sum yes
        velocity two scale 0.7 temp flat
        velocity two zero angular
        velocity all zero linear""",
    "velocity-bias": f"""{MIXED} compute flat all temp/partial 1 0 1
        velocity all set 0 3 0
        run 0
        velocity all create 2 77 temp flat bias yes
        velocity all scale 1 temp flat bias yes""",
    "groups-and-set": f"""{MIXED}
        variable high atom "z > 3 && !gmask(two)"
        variable lift atom z+0.01*id*rmask(ball)
        group a id 1:50:3 70 90:95
        group b id <> 40 80
        group c variable high
        group d intersect b two
        group e subtract a d c
        set group e type 3
        set type 2*3 vx 0.5 z v_lift
        set region ball image 1 NULL -2
        set atom 5*9 vy -1""",
    "delete": f"""{MIXED}
        delete_atoms region ball
        delete_atoms random fraction 0.3 no two NULL 8
        velocity all create 1 2
        group few id 3 20 50
        delete_atoms group few compress no""",
    "delete-overlap": f"""{MIXED}
        create_atoms 3 random 150 6 NULL
        group new type 3
        delete_atoms overlap 0.5 new two
        delete_atoms overlap 0.8 all all
        velocity all create 1 2""",
    "displace": f"""{MIXED}
        variable shear atom 0.05*y
        displace_atoms all random 0.1 0.2 0.05 33
        displace_atoms two move v_shear -1.3 0.4
        displace_atoms all ramp y 0 0.5 z 1.5 3 units box
        displace_atoms two rotate 0 1 2 1 2 3 40""",
    "change-box": f"""{MIXED}
        displace_atoms all move 0.1 0.1 0.1
        change_box all x scale 1.1 y volume z volume remap
        change_box two y delta -0.5 1 z volume remap x final -3 3
        change_box all z delta -1 1 boundary p p f units box""",
    "change-shrink-wrapped-box": f"""boundary s m p \n {MIXED}
        change_box all z scale 1.1 remap
        replicate 1 1 2
        write_data first.data nocoeff
        clear
        boundary s m p
        read_data first.data""",
    "replicate": f"""{MIXED} displace_atoms all move 2.3 0.1 -1.1
        replicate 2 1 3
        delete_atoms group two
        velocity all create 1 2""",
    "data-files": f"""{MIXED} {GEOM} displace_atoms all move 2.3 0.1 -1.1
        write_data first.data pair ij
        clear
        pair_style lj/cut 2
        read_data first.data extra/atom/types 3
        read_data first.data add append offset 3 0 0 0 0 shift 0 0 5 group new
        velocity new scale 3""",
}
FORMULAS = """
    -2^2 2^3^2 2*-3 -7%3 1|^1 !0+1 1<2==1 round(-2.5) round(2.5) sign(0) log(50) ln(50) atan2(1,-2)
    ternary(0,1,2) v_third*3 random(0,5,42) normal(1,2,7) random(0,5,1) stagger(100,10) logfreq(10,4,10)
    logfreq2(10,18,10) stride(100,2000,70) vdisplace(1,2) swiggle(1,2,3) cwiggle(1,2,3) count(two)
    mass(two,ball) xcm(two,y) vcm(two,z) fcm(two,x,ball) bound(two,xmin) bound(two,zmax,ball) gyration(two)
    ke(two) angmom(two,x) torque(two,z) inertia(two,yz) inertia(two,xx) omega(two,y) x[7] vz[20] mass[3]
    v_height[11] C_pe[5] temp pe press vol c_thermo_press[2] sum(c_thermo_temp) min(c_thermo_press)
    max(c_thermo_press) ave(c_thermo_temp) trap(c_thermo_press) slope(c_thermo_press)
    is_defined(variable,third) time xlat
"""


def compare_atoms(script: str, folder: Path) -> Iterator[Measure]:
    script += "\n write_dump all custom atoms.dump id type xu yu zu vx vy vz modify format float %.17g\n"
    for program in ("lammps", "double"):
        run_script(program, script, folder / program)
    reference, found = (read_dump(folder / program / "atoms.dump") for program in ("lammps", "double"))
    yield Measure("box", relative_error(found.box, reference.box), 1e-12)
    for column, values in reference.columns.items():
        yield Measure(column, relative_error(found.columns[column], values), 1e-12)


def compare_formulas(folder: Path) -> Iterator[Measure]:
    formulas = FORMULAS.split()
    script = f"""atom_modify map yes
        {MIXED} {GEOM}
        variable third equal 1/3
        variable height atom z*mass
        compute pe all pe/atom
        compute total all reduce sum c_pe
        thermo_style custom step temp pe press c_total
        fix move all nve
        run 40
        reset_timestep 10
        run 130
    """ + "".join(f'print "value $({formula})"\n' for formula in formulas)
    outputs = (run_script(program, script, folder / program).splitlines() for program in ("lammps", "double"))
    reference, found = (
        np.array([line.split()[1:] for line in lines if line.startswith("value")], dtype=float)
        for lines in outputs
    )
    for formula, value, expected in zip(formulas, found, reference, strict=True):
        yield Measure(formula, relative_error(value, expected), 1e-9)


def cases(_corpus: Path) -> Iterator[Case]:
    for name, script in SCRIPTS.items():
        yield Case(f"lammps/set-up/{name}", partial(compare_atoms, script))
    yield Case("lammps/formulas", compare_formulas)
