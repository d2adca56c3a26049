#include "md/setup/velocities.h"

#include "base/memory.h"
#include "md/setup/generators.h"
#include "md/setup/placement.h"
#include "md/setup/rotation.h"

#include <string.h>

typedef struct {
    double position[3], velocity[3];
} Centre;

static Centre centre_of_mass(const Md *md, const HostAtoms *atoms, uint32_t group_bit) {
    Centre centre = {0};
    double total = 0;
    for (const HostAtom *atom = atoms->list; atom < atoms->list + atoms->count; atom++) {
        double mass = atom->groups & group_bit ? md->mass[atom->type] : 0;
        total += mass;
        for (int axis = 0; axis < 3; axis++) {
            centre.position[axis] += host_atom_unwrapped(&md->space, atom, axis) * mass;
            centre.velocity[axis] += atom->velocity[axis] * mass;
        }
    }
    for (int axis = 0; axis < 3 && total > 0; axis++) {
        centre.position[axis] /= total;
        centre.velocity[axis] /= total;
    }
    return centre;
}

Status velocities_remove_drift(Md *md, uint32_t group_bit) {
    HostAtoms *atoms = NULL;
    TRY(md_edit_atoms(md, &atoms));
    Centre centre = centre_of_mass(md, atoms, group_bit);
    for (HostAtom *atom = atoms->list; atom < atoms->list + atoms->count; atom++)
        for (int axis = 0; axis < 3 && (atom->groups & group_bit); axis++)
            atom->velocity[axis] -= centre.velocity[axis];
    return MOTE_OK;
}

static void find_arm(const Md *md, const HostAtom *atom, const Centre *centre, double arm[3]) {
    for (int axis = 0; axis < 3; axis++)
        arm[axis] = host_atom_unwrapped(&md->space, atom, axis) - centre->position[axis];
}

Status velocities_remove_rotation(Md *md, uint32_t group_bit) {
    HostAtoms *atoms = NULL;
    TRY(md_edit_atoms(md, &atoms));
    Centre centre = centre_of_mass(md, atoms, group_bit);
    Rotation rotation = {0};
    double arm[3], product[3], spin[3];
    for (const HostAtom *atom = atoms->list; atom < atoms->list + atoms->count; atom++) {
        double mass = atom->groups & group_bit ? md->mass[atom->type] : 0;
        find_arm(md, atom, &centre, arm);
        vector_cross(arm, atom->velocity, product);
        for (int a = 0; a < 3; a++) {
            rotation.momentum[a] += mass * product[a];
            for (int b = 0; b < 3; b++)
                rotation.inertia[a][b] += mass * ((a == b) * vector_dot(arm, arm) - arm[a] * arm[b]);
        }
    }
    for (int axis = 0; axis < 3; axis++) spin[axis] = rotation_velocity(&rotation, axis);
    for (HostAtom *atom = atoms->list; atom < atoms->list + atoms->count; atom++) {
        find_arm(md, atom, &centre, arm);
        vector_cross(spin, arm, product);
        for (int axis = 0; axis < 3 && (atom->groups & group_bit); axis++)
            atom->velocity[axis] -= product[axis];
    }
    return MOTE_OK;
}

// The thermometer's region must be on the host, here and below.
static bool is_measured(const Md *md, const Thermometer *thermometer, const HostAtom *atom) {
    return (atom->groups & thermometer->group_bit) &&
           region_holds_place(thermometer->region, &md->space, atom->position);
}

static bool is_bias(const Md *md, const Thermalization *how, const HostAtom *atom, int axis) {
    const Thermometer *thermometer = &how->thermometer;
    return how->keeps_bias && (atom->groups & thermometer->group_bit) &&
           (!thermometer->axes[axis] || !is_measured(md, thermometer, atom));
}

static Status find_factor(const Md *md, const HostAtoms *atoms, const Thermometer *thermometer, double target,
                          Origin origin, double *factor) {
    double totals[KINETIC_SUMS] = {0};
    for (const HostAtom *atom = atoms->list; atom < atoms->list + atoms->count; atom++) {
        if (!is_measured(md, thermometer, atom)) continue;
        double square = 0;
        for (int axis = 0; axis < 3; axis++)
            square += thermometer->axes[axis] * atom->velocity[axis] * atom->velocity[axis];
        totals[KINETIC_XX] += square * md->mass[atom->type];
        totals[KINETIC_ATOMS]++;
    }
    totals[KINETIC_XX] *= thermometer->kinetic;
    double temperature = thermometer_temperature(thermometer, totals);
    if (!(temperature > 0) && target > 0)
        return BAD_INPUT(origin, "velocity: the temperature of these %.0f atoms is 0, and cannot be scaled",
                         totals[KINETIC_ATOMS]);
    *factor = target > 0 ? sqrt(target / temperature) : 0;
    return MOTE_OK;
}

static Status scale(Md *md, const Thermalization *how, Origin origin) {
    HostAtoms *atoms = NULL;
    double factor = 0;
    TRY(md_edit_atoms(md, &atoms));
    TRY(find_factor(md, atoms, &how->thermometer, how->temperature, origin, &factor));
    for (HostAtom *atom = atoms->list; atom < atoms->list + atoms->count; atom++)
        for (int axis = 0; axis < 3 && (atom->groups & how->group_bit); axis++)
            if (!is_bias(md, how, atom, axis)) atom->velocity[axis] *= factor;
    return MOTE_OK;
}

static void draw(const Md *md, const Thermalization *how, ParkMiller *generator, HostAtom *atom) {
    for (int axis = 0; axis < 3; axis++) {
        double value =
            how->is_gaussian ? park_miller_normal(generator) : park_miller_uniform(generator) - 0.5;
        if (atom->groups & how->group_bit)
            atom->velocity[axis] = axis < md->space.dimensions ? value * (1 / sqrt(md->mass[atom->type])) : 0;
    }
}

static Status draw_by_id(Md *md, HostAtoms *atoms, const Thermalization *how, Origin origin) {
    int64_t highest = 0, *places = NULL;
    TRY(highest_id(md, &highest));
    if (highest != atoms->count)
        return BAD_INPUT(origin, "velocity: `loop all` needs atom IDs without gaps; use `loop geom`");
    TRY(ALLOCATE(places, (size_t)atoms->count));
    for (int64_t i = 0; i < atoms->count; i++) places[atoms->list[i].id - 1] = i;
    ParkMiller generator = {.state = how->seed};
    for (int64_t i = 0; i < atoms->count; i++) draw(md, how, &generator, &atoms->list[places[i]]);
    free(places);
    return MOTE_OK;
}

static Status draw_all(Md *md, HostAtoms *atoms, const Thermalization *how, Origin origin) {
    if (how->order == DRAW_BY_ID) return draw_by_id(md, atoms, how, origin);
    ParkMiller generator = {.state = how->seed};
    park_miller_skip(&generator, 100);
    for (HostAtom *atom = atoms->list; atom < atoms->list + atoms->count; atom++) {
        if (!(atom->groups & how->group_bit)) continue;
        if (how->order == DRAW_BY_POSITION) generator = park_miller_at(how->seed, atom->position);
        draw(md, how, &generator, atom);
    }
    return MOTE_OK;
}

static Status draw_at_temperature(Md *md, HostAtoms *atoms, const Thermalization *how, Origin origin) {
    TRY(draw_all(md, atoms, how, origin));
    if (how->removes_drift) TRY(velocities_remove_drift(md, how->group_bit));
    if (how->removes_rotation) TRY(velocities_remove_rotation(md, how->group_bit));
    Thermalization scaling = *how;
    if (how->keeps_bias) scaling.thermometer = md_thermometer(md, how->group_bit);
    return scale(md, &scaling, origin);
}

static Status create(Md *md, const Thermalization *how, Origin origin) {
    HostAtoms *atoms = NULL;
    TRY(md_edit_atoms(md, &atoms));
    if (!how->adds && !how->keeps_bias) return draw_at_temperature(md, atoms, how, origin);
    double(*old)[3] = NULL;
    TRY(ALLOCATE(old, (size_t)atoms->count));
    for (int64_t i = 0; i < atoms->count; i++) memcpy(old[i], atoms->list[i].velocity, sizeof old[i]);
    Status status = draw_at_temperature(md, atoms, how, origin);
    for (int64_t i = 0; i < atoms->count; i++)
        for (int axis = 0; axis < 3 && (atoms->list[i].groups & how->group_bit); axis++) {
            double *velocity = &atoms->list[i].velocity[axis];
            if (is_bias(md, how, &atoms->list[i], axis)) *velocity = old[i][axis];
            if (how->adds) *velocity += old[i][axis];
        }
    free(old);
    return status;
}

typedef Status Action(Md *md, const Thermalization *how, Origin origin);

static Status with_region_on_host(Md *md, Thermalization how, Action *action, Origin origin) {
    Region *region = &how.thermometer.region;
    RegionPart *parts = NULL;
    TRY(ALLOCATE(parts, (size_t)region->part_count));
    Status status = MOTE_OK;
    if (region->part_count > 0)
        status =
            queue_download(md_queue(md), parts, region->parts, (size_t)region->part_count * sizeof *parts);
    region->parts = parts;
    if (status == MOTE_OK) status = action(md, &how, origin);
    free(parts);
    return status;
}

Status velocities_create(Md *md, const Thermalization *how, Origin origin) {
    return with_region_on_host(md, *how, create, origin);
}

Status velocities_scale(Md *md, const Thermalization *how, Origin origin) {
    return with_region_on_host(md, *how, scale, origin);
}
