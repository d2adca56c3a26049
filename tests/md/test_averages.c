// The averaging fixes against closed forms and sums on the host, and dumps against the atoms.
#include "md/observed.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static void time_means_take_the_right_steps(void **state) {
    (void)state;
    Script *script = scripted_mixture(MOTE_SINGLE, 0, 2);
    scripted_run(script,
                 "variable s equal step \n variable q equal step^2 \n"
                 "fix a all ave/time 2 3 10 v_s v_q \n fix b all ave/time 2 3 10 v_s ave running start 11 \n"
                 "fix c all ave/time 1 1 10 v_s v_q ave window 3 off 2 \n run 37 \n run 3");
    assert_close(scripted_value(script, "f_a[1]"), 38, 0);
    assert_close(scripted_value(script, "f_a[2]"), (36 * 36 + 38 * 38 + 40 * 40) / 3.0, 1e-12);
    assert_close(scripted_value(script, "f_b"), (18 + 28 + 38) / 3.0, 0);
    assert_close(scripted_value(script, "f_c[1]"), 30, 0);
    assert_close(scripted_value(script, "f_c[2]"), 1600, 0);
    scripted_run(script, "run 7 \n reset_timestep 0 \n run 10");
    assert_close(scripted_value(script, "f_a[1]"), 8, 0);
    scripted_close(script);
}

static void correlations_pair_early_with_late(void **state) {
    (void)state;
    Script *script = scripted_mixture(MOTE_SINGLE, 0, 2);
    scripted_run(script, "variable s equal step \n variable one equal 1 \n"
                         "fix r all ave/correlate 2 4 10 v_s v_one type full ave running prefactor 3 \n"
                         "fix o all ave/correlate 2 4 10 v_s v_one type upper \n run 20");
    for (int delay = 0; delay <= 6; delay += 2) {
        int row = delay / 2 + 1;
        assert_close(scripted_valuef(script, "f_r[%d][1]", row), delay, 0);
        assert_close(scripted_valuef(script, "f_r[%d][2]", row), 12 - row, 0);
        assert_close(scripted_valuef(script, "f_r[%d][4]", row), 3 * (20 - delay) / 2.0, 1e-12);
        assert_close(scripted_valuef(script, "f_r[%d][5]", row), 3 * (20 + delay) / 2.0, 1e-12);
        assert_close(scripted_valuef(script, "f_o[%d][3]", row), (30 - delay) / 2.0, 1e-12);
    }
    scripted_close(script);
}

enum { SLABS = 3, SAMPLES = 2 };

typedef struct {
    double count, mass, velocity, twice_energy; // the last along x and z
} Slab;

static void sum_slabs(Script *script, Slab slabs[SLABS]) {
    HostAtom *atoms = scripted_atoms(script);
    const Space *space = &script->md->space;
    for (HostAtom *atom = atoms; atom < atoms + script->md->atom_count; atom++) {
        const double mass = script->md->mass[atom->type], *v = atom->velocity;
        Slab *slab = &slabs[(int)(SLABS * scripted_wrapped(script, atom, 1) / space_length(space, 1))];
        slab->count++;
        slab->mass += mass;
        slab->velocity += v[0];
        slab->twice_energy += mass * (v[0] * v[0] + v[2] * v[2]);
    }
    free(atoms);
}

static void chunk_means_match_the_host(void **state) {
    Script *script = scripted_mixture(scripted_precision(state), 0, 3);
    Slab samples[SAMPLES][SLABS] = {0};
    scripted_run(
        script, "compute c all chunk/atom bin/1d y lower $(1/3) units reduced \n"
                "compute flat all temp/partial 1 0 1 \n"
                "fix a all ave/chunk 9 2 18 c vx density/mass temp bias flat adof 2 \n"
                "fix s all ave/chunk 9 2 18 c vx norm sample \n fix n all ave/chunk 9 2 18 c mass norm none");
    for (int i = 0; i < SAMPLES; i++) {
        scripted_run(script, "run 9");
        sum_slabs(script, samples[i]);
    }
    for (int row = 1; row <= SLABS; row++) {
        Slab a = samples[0][row - 1], b = samples[1][row - 1];
        double count = a.count + b.count, volume = space_volume(&script->md->space) / SLABS;
        const double all[] = {(row - 0.5) / SLABS, count / 2, (a.velocity + b.velocity) / count,
                              (a.mass + b.mass) / (2 * volume),
                              (a.twice_energy + b.twice_energy) / (2 * count)};
        for (int i = 0; i < COUNT_OF(all); i++)
            assert_close(scripted_valuef(script, "f_a[%d][%d]", row, i + 1), all[i], 1e-12);
        assert_close(scripted_valuef(script, "f_s[%d][3]", row),
                     (a.velocity / a.count + b.velocity / b.count) / 2, 1e-12);
        assert_close(scripted_valuef(script, "f_n[%d][3]", row), (a.mass + b.mass) / 2, 1e-12);
    }
    scripted_close(script);
}

static void expect_row(FILE *file, const HostAtom *atom, const Space *space) {
    double length = space_length(space, 2), z = atom->position[2], wrapped = z;
    int image = atom->image[2] + space_wrap(space, 2, &wrapped);
    const double expected[] = {(double)atom->id,
                               2,
                               2.5,
                               wrapped,
                               wrapped / length,
                               z + atom->image[2] * length,
                               wrapped / length + image,
                               image,
                               atom->velocity[1],
                               atom->force[0]};
    for (int i = 0; i < COUNT_OF(expected); i++) {
        double value = NAN;
        assert_int_equal(fscanf(file, "%lf", &value), 1);
        assert_close(value, expected[i], 1e-13);
    }
}

static void a_dump_holds_the_chosen_atoms(void **state) {
    char path[] = "mote-dump-XXXXXX";
    FILE *file = fdopen(mkstemp(path), "r");
    assert_non_null(file);
    Script *script = scripted_mixture(scripted_precision(state), 0, 4);
    scripted_runf(script,
                  "region left block INF 4 INF INF INF INF units box \n run 30 \n"
                  "write_dump two custom %s id type mass z zs zu zsu iz vy fx modify header no pbc yes "
                  "region left thresh vx > -0.5 format float %%.17g",
                  path);
    unlink(path);
    HostAtom *atoms = scripted_atoms(script);
    for (const HostAtom *atom = atoms; atom < atoms + 256; atom++)
        if (atom->type == 2 && scripted_wrapped(script, atom, 0) <= 4 && atom->velocity[0] > -0.5)
            expect_row(file, atom, &script->md->space);
    assert_true(ftell(file) > 0);
    assert_int_equal(fscanf(file, "%*s"), EOF);
    fclose(file);
    free(atoms);
    scripted_close(script);
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(time_means_take_the_right_steps),
        cmocka_unit_test(correlations_pair_early_with_late),
        in_both_precisions(chunk_means_match_the_host),
        in_both_precisions(a_dump_holds_the_chosen_atoms),
    };
    return run_device_tests(argc, argv, tests);
}
