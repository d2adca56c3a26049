// Computes that look at neighbours, against known crystals and brute force.
#include "md/observed.h"

#include <stdlib.h>

// Nearest neighbours are 1 apart.
static Script *crystal(const char *lattice, double constant, int cells) {
    Script *script = scripted_open(MOTE_SINGLE, 0, "units metal");
    scripted_runf(
        script,
        "lattice %s %.17g \n region box block 0 %d 0 %d 0 %d \n create_box 1 box \n create_atoms 1 box \n"
        "mass 1 1 \n pair_style soft 1.6 \n pair_coeff * * 1 \n compute a all cna/atom 1.3 \n"
        "compute n all coord/atom cutoff 1.3 \n compute o all centro/atom %s \n"
        "compute least all reduce min c_a c_n c_o \n compute most all reduce max c_a c_n c_o",
        lattice, constant, cells, cells, cells, lattice[0] == 'b' ? "bcc" : "fcc");
    return script;
}

// One cell is smaller than the cutoff, so an atom's neighbours are images of the same few atoms.
static void crystals_are_recognised(void **state) {
    (void)state;
    const struct {
        const char *lattice;
        double constant, expected[3];
    } cases[] = {{"fcc", sqrt(2), {1, 12, 0}}, {"hcp", 1, {2, 12, 1}}, {"bcc", 2 / sqrt(3), {3, 14, 0}}};
    for (int i = 0; i < COUNT_OF(cases); i++)
        for (int cells = 1; cells <= 3; cells += 2) {
            Script *script = crystal(cases[i].lattice, cases[i].constant, cells);
            for (int column = 0; column < 3; column++) {
                assert_close(scripted_valuef(script, "c_least[%d]", column + 1), cases[i].expected[column],
                             1e-12);
                assert_close(scripted_valuef(script, "c_most[%d]", column + 1), cases[i].expected[column],
                             1e-12);
            }
            scripted_close(script);
        }
}

static void a_vacancy_marks_its_twelve_neighbours(void **state) {
    (void)state;
    Script *script = crystal("fcc", sqrt(2), 4);
    scripted_run(script, "group gone id 100 \n delete_atoms group gone \n variable other atom c_a==5 \n"
                         "variable askew atom c_o>0.1 \n compute sum all reduce sum v_other v_askew c_n");
    assert_close(scripted_value(script, "c_sum[1]"), 12, 0);
    assert_close(scripted_value(script, "c_sum[2]"), 12, 0);
    assert_close(scripted_value(script, "c_sum[3]"), 255 * 12 - 12, 0);
    scripted_close(script);
}

static void the_middle_of_an_icosahedron_is_recognised(void **state) {
    (void)state;
    Script *script = scripted_open(MOTE_DOUBLE, 0,
                                   "boundary f f f \n region box block -5 5 -5 5 -5 5 \n"
                                   "create_box 1 box \n create_atoms 1 single 0 0 0");
    for (int corner = 0; corner < 12; corner++) {
        double at[3] = {0};
        at[corner % 3] = corner / 3 % 2 ? 0.526 : -0.526;
        at[(corner + 1) % 3] = corner / 6 ? 0.851 : -0.851;
        scripted_runf(script, "create_atoms 1 single %g %g %g", at[0], at[1], at[2]);
    }
    scripted_run(script, "compute a all cna/atom 1.3");
    double *patterns = scripted_per_atom(script, "c_a");
    for (int i = 0; i < 13; i++) assert_close(patterns[i], i == 0 ? 4 : 5, 0);
    free(patterns);
    scripted_close(script);
}

static double distance(const Space *space, const HostAtom *a, const HostAtom *b) {
    double square = 0;
    for (int axis = 0; axis < 3; axis++)
        square += pow(space_nearest_image(space, axis, a->position[axis] - b->position[axis]), 2);
    return sqrt(square);
}

static void counts_match_brute_force(void **state) {
    enum { ATOMS = 256, BINS = 15 };
    Script *script = scripted_mixture(scripted_precision(state), 0, 4);
    scripted_run(
        script, "compute g all rdf 15 * * 2 1 cutoff 3 \n compute n two coord/atom cutoff 1.7 2 1 \n run 40");
    const Space *space = &script->md->space;
    HostAtom *atoms = scripted_atoms(script);
    double *near = scripted_per_atom(script, "c_n[2]"), all[BINS] = {0}, mixed[BINS] = {0}, twos = 0,
           within = 0;
    for (int i = 0; i < ATOMS; i++) {
        int count = 0;
        for (int j = 0; j < ATOMS; j++) {
            double r = distance(space, &atoms[i], &atoms[j]);
            bool is_mixed = atoms[i].type == 2 && atoms[j].type == 1;
            if (i == j || r >= 3) continue;
            all[(int)(r / 0.2)]++;
            mixed[(int)(r / 0.2)] += is_mixed;
            count += is_mixed && r < 1.7;
        }
        assert_close(near[i], count, 0);
        twos += atoms[i].type == 2;
    }
    for (int bin = 0; bin < BINS; bin++) {
        double share = 4 * M_PI / 3 * 0.008 * (pow(bin + 1, 3) - pow(bin, 3)) / space_volume(space);
        within += mixed[bin];
        assert_close(scripted_valuef(script, "c_g[%d][2]", bin + 1), all[bin] / (share * ATOMS * (ATOMS - 1)),
                     1e-12);
        assert_close(scripted_valuef(script, "c_g[%d][4]", bin + 1),
                     mixed[bin] / (share * twos * (ATOMS - twos)), 1e-12);
        assert_close(scripted_valuef(script, "c_g[%d][5]", bin + 1), within / twos, 1e-12);
    }
    free(atoms);
    free(near);
    scripted_close(script);
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(crystals_are_recognised),
        cmocka_unit_test(a_vacancy_marks_its_twelve_neighbours),
        cmocka_unit_test(the_middle_of_an_icosahedron_is_recognised),
        in_both_precisions(counts_match_brute_force),
    };
    return run_device_tests(argc, argv, tests);
}
