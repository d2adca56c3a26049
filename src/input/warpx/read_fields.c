// The external fields at the particles, and the fields that the grid starts with.
#include "base/box.h"
#include "base/formula_builder.h"
#include "input/warpx/readers.h"

// In the keys, %c is E or B.
typedef struct {
    const char *style, *constant, *functions[3], *variables;
    bool constant_without_style;
} FieldKeys;

static const FieldKeys particle_keys = {
    .style = "particles.%c_ext_particle_init_style",
    .constant = "particles.%c_external_particle",
    .functions = {"particles.%cx_external_particle_function(x,y,z,t)",
                  "particles.%cy_external_particle_function(x,y,z,t)",
                  "particles.%cz_external_particle_function(x,y,z,t)"},
    .variables = "xyzt",
    .constant_without_style = true,
};

static const FieldKeys grid_keys = {
    .style = "warpx.%c_ext_grid_init_style",
    .constant = "warpx.%c_external_grid",
    .functions = {"warpx.%cx_external_grid_function(x,y,z)", "warpx.%cy_external_grid_function(x,y,z)",
                  "warpx.%cz_external_grid_function(x,y,z)"},
    .variables = "xyz",
};

static Status add_number(Formula *formula, double number) {
    FormulaBuilder builder = {.formula = *formula, .depth = formula->length > 0};
    Status status = formula_push_number(&builder, number);
    if (status == MOTE_OK && builder.depth > 1) status = formula_push_operation(&builder, FORMULA_ADD);
    *formula = builder.formula;
    return status;
}

static Status read_field(Section keys, const FieldKeys *names, char field, FieldFormulas *formulas) {
    int first = field == 'E' ? 0 : 3;
    const char *style = "none";
    TRY(section_word(keys, key_with(names->style, field).text, OPTIONAL, &style));
    keys.origin = section_origin(keys, key_with(names->style, field).text);
    bool is_constant = word_is(style, "constant");
    bool is_parsed = !is_constant && !word_is(style, "none") && !word_is(style, "default");
    KeyName constant_key = key_with(names->constant, field);
    double constant[3] = {0};
    if (is_constant || names->constant_without_style)
        TRY(section_vector(keys, constant_key.text, is_constant ? REQUIRED : OPTIONAL, constant));
    for (int axis = 0; axis < 3; axis++) {
        KeyName key = is_parsed ? key_with(names->functions[axis], field) : constant_key;
        Formula *formula = &formulas->components[first + axis];
        formulas->origins[first + axis] = section_origin(keys, key.text);
        if (is_parsed) TRY(section_formula(keys, key.text, names->variables, formula));
        if (constant[axis] != 0) TRY(add_number(formula, constant[axis]));
    }
    return MOTE_OK;
}

static bool reads_variable(Formula formula, int index) {
    for (int i = 0; i < formula.length; i++)
        if (formula.steps[i].operation == FORMULA_VARIABLE && formula.steps[i].index == index) return true;
    return false;
}

// B along an axis, on the cell's lower face or its upper one.
static double face_value(const PicSetup *setup, Cell cell, int axis, int side) {
    const GridSetup *grid = &setup->grid;
    double position[3] = {0};
    for (int i = 0; i < 3; i++) {
        double index = cell.at[i] + (i == axis ? side : 0.5);
        if (index == grid->cells[i] && grid->walls[i][1] == WALL_PERIODIC) index = 0;
        if (axis_is_active(grid->dims, i)) position[i] = grid->lo[i] + index * grid_spacing(grid, i);
    }
    return formula_evaluate(setup->initial_fields.components[3 + axis], position);
}

static bool initial_b_has_divergence(const PicSetup *setup) {
    const GridSetup *grid = &setup->grid;
    bool varies[3];
    for (int axis = 0; axis < 3; axis++)
        varies[axis] = axis_is_active(grid->dims, axis) &&
                       reads_variable(setup->initial_fields.components[3 + axis], axis);
    if (!varies[0] && !varies[1] && !varies[2]) return false;
    // A larger grid is sampled, with a stride that no usual row length divides.
    Box box = {.hi = {grid->cells[0], grid->cells[1], grid->cells[2]}};
    int64_t stride = box_volume(box) / 1000003 | 1;
    double largest_divergence = 0, largest_term = 0;
    for (int64_t index = 0; index < box_volume(box); index += stride) {
        double divergence = 0;
        for (int axis = 0; axis < 3; axis++) {
            for (int side = 0; side < 2 && varies[axis]; side++) {
                double term = face_value(setup, box_cell(box, index), axis, side) / grid_spacing(grid, axis);
                divergence += side ? term : -term;
                largest_term = fmax(largest_term, fabs(term));
            }
        }
        largest_divergence = fmax(largest_divergence, fabs(divergence));
    }
    return largest_divergence > 1e-10 * largest_term;
}

Status read_fields(Section keys, PicSetup *setup) {
    for (const char *field = "EB"; *field; field++) {
        TRY(read_field(keys, &particle_keys, *field, &setup->external_fields));
        TRY(read_field(keys, &grid_keys, *field, &setup->initial_fields));
    }
    bool cleans = true;
    TRY(section_flag(keys, "warpx.do_initial_div_cleaning", &cleans));
    if (cleans && initial_b_has_divergence(setup))
        return BAD_INPUT(section_origin(keys, "warpx.B_ext_grid_init_style"),
                         "the initial B has a divergence on this grid. WarpX would clean it, which is not "
                         "supported: set warpx.do_initial_div_cleaning = 0 to keep the field as it is");
    return MOTE_OK;
}
