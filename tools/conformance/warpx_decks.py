"""Small decks for what the corpus does not cover. A later value of a key replaces an earlier one."""

from collections.abc import Iterator

Decks = Iterator[tuple[str, str]]

COMMON = """
max_step = 24
amr.max_level = 0
amr.blocking_factor = 1
amr.max_grid_size = 1024
warpx.cfl = 0.95
algo.particle_shape = 2
my_constants.kx = 2 * pi / 13e-6
my_constants.ky = 2 * pi / 7.7e-6
my_constants.kz = 2 * pi / 15.2e-6
diagnostics.diags_names = all
all.diag_type = Full
all.intervals = 0:10:10
all.fields_to_plot = Ex Ey Ez Bx By Bz jx jy jz rho divE divB part_per_cell
"""

# Relativistic electrons that cross many cells, and slow heavy ions.
PLASMA = """
particles.species_names = electrons ions
electrons.species_type = electron
electrons.injection_style = NUniformPerCell
electrons.profile = parse_density_function
electrons.density_function(x,y,z) = "4e23 * (1.5 + sin(kx*x + 1) * cos(ky*y + 2) * sin(kz*z + 3))"
electrons.momentum_distribution_type = parse_momentum_function
electrons.momentum_function_ux(x,y,z) = "0.31 + 0.7 * sin(kx*x + ky*y + kz*z)"
electrons.momentum_function_uy(x,y,z) = "-0.23 + 0.9 * cos(kx*x - ky*y + 2*kz*z)"
electrons.momentum_function_uz(x,y,z) = "0.17 + 1.1 * sin(2*kx*x + ky*y - kz*z + 0.4)"
ions.charge = 2 * q_e
ions.mass = 40 * m_e
ions.injection_style = NUniformPerCell
ions.profile = constant
ions.density = 3e23
ions.momentum_distribution_type = constant
ions.ux = 0.021
ions.uy = 0.013
ions.uz = -0.037
all.additional_fields_to_plot = rho_electrons
"""

# WarpX writes these with the Galerkin gather at odd orders and without it at even ones, whichever it pushes
# with. So they can be compared only where the two are the same.
FIELDS_AT_PARTICLES = "all.electrons.additional_variables = Ex Ey Ez Bx By Bz\n"

EXTERNAL_CONSTANTS = """
particles.E_ext_particle_init_style = constant
particles.E_external_particle = 1e10 -2e10 3e10
particles.B_ext_particle_init_style = constant
particles.B_external_particle = 150 100 -200
"""

EXTERNAL_FORMULAS = """
particles.E_ext_particle_init_style = parse_E_ext_particle_function
particles.Ex_external_particle_function(x,y,z,t) = "3e10 * cos(kz * (z - clight*t))"
particles.Ey_external_particle_function(x,y,z,t) = "phase = kx*x + ky*y; 2e10 * sin(phase) * exp(-t / 3e-14)"
particles.Ez_external_particle_function(x,y,z,t) = 1e10
particles.B_ext_particle_init_style = parse_B_ext_particle_function
particles.Bx_external_particle_function(x,y,z,t) = "50 * cos(ky*y) + 2e15 * t"
particles.By_external_particle_function(x,y,z,t) = "100 * cos(kz * (z - clight*t))"
particles.Bz_external_particle_function(x,y,z,t) = "80 * sin(kx*x)"
"""

INITIAL_CONSTANTS = """
warpx.E_ext_grid_init_style = constant
warpx.E_external_grid = 1e10 -2e10 3e10
warpx.B_ext_grid_init_style = constant
warpx.B_external_grid = 150 100 -200
"""

INITIAL_FORMULAS = """
warpx.do_initial_div_cleaning = 0
warpx.E_ext_grid_init_style = parse_E_ext_grid_function
warpx.Ex_external_grid_function(x,y,z) = "3e10 * cos(kz*z + kx*x)"
warpx.Ey_external_grid_function(x,y,z) = "2e10 * sin(kx*x + ky*y - kz*z)"
warpx.Ez_external_grid_function(x,y,z) = "1e10 * cos(ky*y + 2*kz*z)"
warpx.B_ext_grid_init_style = parse_B_ext_grid_function
warpx.Bx_external_grid_function(x,y,z) = "50 * cos(kx*x + ky*y + kz*z)"
warpx.By_external_grid_function(x,y,z) = "100 * cos(kz*z - ky*y)"
warpx.Bz_external_grid_function(x,y,z) = "80 * sin(kx*x + kz*z)"
"""

BOUNDS = """
electrons.xmin = -2.3e-6
electrons.xmax = 4.4e-6
electrons.ymax = 1.9e-6
electrons.zmin = 3.3e-6
electrons.zmax = 11.45e-6
electrons.density_min = 4e23
electrons.density_max = 8e23
"""

LISTED = """
ions.injection_style = MultipleParticles
ions.multiple_particles_pos_x = 1.1e-6 -4.93e-6 7.91e-6
ions.multiple_particles_pos_y = 0.3e-6 -2.95e-6 4.6e-6
ions.multiple_particles_pos_z = 5.1e-6 1.07e-6 16.1e-6
ions.multiple_particles_ux = 0.1 -3 2
ions.multiple_particles_uy = 0 -1 20
ions.multiple_particles_uz = -0.5 -2 7
ions.multiple_particles_weight = 1e6 3e6 2e4
"""

FORMULAS = (
    "-2^2", "2^3^2", "2**-1*4", "2^-1^2", "1<3<2", "3>2>1", "2==2<3", "3>2==1", "2!=3!=1", "1+2<2+2",
    "1<=1", "2>=3", "1 or 0 and 0", "a=2; b=a*3; a=a+b; a/b;", "if(0,1,2)", "5//2", "1.e1+.5", "8/4/2",
    "8-4-2", "fmod(-7,3)", "min(1,2)+max(3,4)", "heaviside(0,0.3)+heaviside(2,7)", "jn(2,1.5)", "yn(1,2.5)",
    "comp_ellint_1(0.6)", "comp_ellint_2(0.6)", "atan2(1,-2)", "pow(2,0.3)", "erf(0.4)",
    "floor(-1.5)*ceil(2.5)", "abs(-2)", "log(3)", "log10(3)", "exp(1)", "sqrt(2)", "tan(1)", "asin(0.3)",
    "acos(0.3)", "atan(3)", "sinh(1)", "cosh(1)", "tanh(1)", "asinh(2)", "acosh(2)", "atanh(0.3)",
    "mu0*1e6", "epsilon0*1e11", "m_u/m_p", "kb*1e23", "hbar*1e34",
)  # fmt: skip

SPECIES_TYPES = """
electron positron muon antimuon proton neutron alpha hydrogen hydrogen1 hydrogen2 deuterium hydrogen3
tritium helium helium3 helium4 lithium lithium6 lithium7 beryllium beryllium9 boron boron10 boron11 carbon
carbon12 carbon13 carbon14 nitrogen nitrogen14 nitrogen15 oxygen oxygen16 oxygen17 oxygen18 fluorine neon
aluminium argon copper xenon gold
"""


def by_axis(dims: int, key: str, values: str) -> str:
    """The values are for x, y and z."""
    x, y, z = values.split()
    return f"{key} = {' '.join({1: [z], 2: [x, z], 3: [x, y, z]}[dims])}\n"


def walls(dims: int, kinds: str) -> str:
    return by_axis(dims, "boundary.field_lo", kinds) + by_axis(dims, "boundary.field_hi", kinds)


def vacuum(dims: int) -> str:
    """Odd cell counts that cut tiles short, with another cell size along each axis."""
    return (
        f"{COMMON}geometry.dims = {dims}\n"
        + by_axis(dims, "amr.n_cell", "13 11 19")
        + by_axis(dims, "geometry.prob_lo", "-5e-6 -3e-6 1e-6")
        + by_axis(dims, "geometry.prob_hi", "8e-6 4.7e-6 16.2e-6")
        + walls(dims, "periodic periodic periodic")
    )


def plasma(dims: int) -> str:
    return (
        vacuum(dims)
        + PLASMA
        + by_axis(dims, "electrons.num_particles_per_cell_each_dim", "1 1 2")
        + by_axis(dims, "ions.num_particles_per_cell_each_dim", "2 1 1" if dims == 2 else "1 1 1")
    )


def variations(dims: int) -> Decks:
    closed = walls(dims, "pec pec pec")
    unfiltered = "warpx.use_filter = 0\n"
    direct = "algo.current_deposition = direct\n"
    for order in range(1, 5):
        shape = f"algo.particle_shape = {order}\n"
        yield f"order{order}", shape + unfiltered + (FIELDS_AT_PARTICLES if order % 2 else "")
        yield f"order{order}_direct", shape + direct + ("" if order % 2 else FIELDS_AT_PARTICLES)
        yield f"order{order}_pec", shape + closed + unfiltered
    yield "full_order_gather", "interpolation.galerkin_scheme = 0\n"
    yield "direct_galerkin", direct + "interpolation.galerkin_scheme = 1\n"
    yield "filter", by_axis(dims, "warpx.filter_npass_each_dir", "3 0 2")
    yield "pec_filter", closed + by_axis(dims, "warpx.filter_npass_each_dir", "1 2 3")
    yield "pec_direct", closed + direct
    # Where a conductor meets a periodic edge, WarpX's guard cells are stale: its result changes by 1e-5 when
    # the box is shifted along that axis. The first order does not gather from them.
    yield "pec_and_periodic", walls(dims, "periodic periodic pec") + "algo.particle_shape = 1\n"
    yield "vay_external_constants", "algo.particle_pusher = vay\n" + EXTERNAL_CONSTANTS
    yield "higuera_external_formulas", "algo.particle_pusher = higuera\n" + EXTERNAL_FORMULAS
    yield "initial_constants", INITIAL_CONSTANTS
    yield "initial_formulas", INITIAL_FORMULAS
    yield "initial_formulas_pec", INITIAL_FORMULAS + closed
    yield "bounds", BOUNDS
    yield "listed", LISTED


def single_particles(lines: dict[str, str]) -> str:
    """One species of one particle for each name, with its further line."""
    text = vacuum(1) + f"max_step = 0\nparticles.species_names = {' '.join(lines)}\n"
    for name, line in lines.items():
        settings = ["species_type = proton", "injection_style = SingleParticle", "single_particle_weight = 1"]
        settings += ["single_particle_pos = 0 0 5.1e-6", "single_particle_u = 0 0 0", line]
        text += "".join(f"{name}.{setting}\n" for setting in settings)
    return text


def regular_decks() -> Decks:
    for dims in (1, 2, 3):
        for name, lines in variations(dims):
            yield f"{dims}d_{name}", plasma(dims) + lines
    yield "2d_tiny_grid", plasma(2) + "amr.n_cell = 5 6\nwarpx.cfl = 0.3\n"
    yield "2d_unsynchronised", plasma(2) + "warpx.synchronize_velocity_for_diagnostics = 0\n"
    yield "2d_external_without_style", plasma(2) + "particles.B_external_particle = 150 100 -200\n"
    both = EXTERNAL_CONSTANTS + EXTERNAL_FORMULAS
    yield "2d_external_both", plasma(2) + both + "algo.particle_shape = 3\n" + FIELDS_AT_PARTICLES
    yield (
        "1d_stop_time",
        plasma(1) + "warpx.const_dt = 1e-15\nstop_time = 7.0005e-15\nall.intervals = 2:5:3\n",
    )
    yield "3d_vacuum_pec", vacuum(3) + INITIAL_FORMULAS + walls(3, "pec periodic pec")
    yield "formulas", single_particles({f"s{i}": f'charge = "{text}"' for i, text in enumerate(FORMULAS)})
    yield (
        "species_types",
        single_particles({name: f"species_type = {name}" for name in SPECIES_TYPES.split()}),
    )


def random_decks() -> Decks:
    base = plasma(2) + (
        "max_step = 2\nall.intervals = 2\namr.n_cell = 160 160\nparticles.species_names = electrons\n"
        "electrons.injection_style = NRandomPerCell\nelectrons.num_particles_per_cell = 4\n"
    )
    distributions = {
        "uniform": "ux_min = -1; ux_max = 2; uy_max = 0.5; uz_min = 3; uz_max = 4",
        "gaussian": "ux_m = 1; ux_th = 0.3; uy_th = 2; uz_m = -0.2; uz_th = 0.1",
        "maxwellian": "ux_mean = 2; ux_std = 1; uy_std = 0.2; uz_mean = -1; uz_std = 0.5",
    }
    for name, settings in distributions.items():
        lines = [f"momentum_distribution_type = {name}", *settings.split("; ")]
        yield f"2d_random_{name}", base + "".join(f"electrons.{line}\n" for line in lines)
