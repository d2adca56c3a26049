#include "input/warpx/keys.h"

#include <fnmatch.h>
#include <stdio.h>
#include <string.h>

const KeyRow key_rows[] = {
    {SCOPE_DECK, KEY_READ,
     "max_step stop_time authors amr.n_cell geometry.prob_lo geometry.prob_hi warpx.cfl warpx.const_dt "
     "warpx.use_filter warpx.filter_npass_each_dir interpolation.galerkin_scheme warpx.random_seed "
     "particles.species_names diagnostics.diags_names diagnostics.enable algo.load_balance_intervals "
     "amr.restart warpx.write_diagnostics_on_restart "
     "warpx.synchronize_velocity_for_diagnostics warpx.do_initial_div_cleaning "
     "particles.E_external_particle particles.B_external_particle warpx.E_external_grid "
     "warpx.B_external_grid "
     "particles.Ex_external_particle_function(x,y,z,t) particles.Ey_external_particle_function(x,y,z,t) "
     "particles.Ez_external_particle_function(x,y,z,t) particles.Bx_external_particle_function(x,y,z,t) "
     "particles.By_external_particle_function(x,y,z,t) particles.Bz_external_particle_function(x,y,z,t) "
     "warpx.Ex_external_grid_function(x,y,z) warpx.Ey_external_grid_function(x,y,z) "
     "warpx.Ez_external_grid_function(x,y,z) warpx.Bx_external_grid_function(x,y,z) "
     "warpx.By_external_grid_function(x,y,z) warpx.Bz_external_grid_function(x,y,z) my_constants.*",
     NULL, NULL},
    {SCOPE_DECK, KEY_READ, "geometry.dims", "1 2 3", NULL},
    {SCOPE_DECK, KEY_READ, "boundary.field_lo boundary.field_hi", "periodic pec", NULL},
    {SCOPE_DECK, KEY_READ, "boundary.particle_lo boundary.particle_hi", "periodic absorbing", NULL},
    {SCOPE_DECK, KEY_READ, "algo.particle_shape", "1 2 3 4", NULL},
    {SCOPE_DECK, KEY_READ, "algo.particle_pusher", "boris vay higuera higueracary default", NULL},
    {SCOPE_DECK, KEY_READ, "algo.current_deposition", "esirkepov direct default", NULL},
    {SCOPE_DECK, KEY_READ, "particles.E_ext_particle_init_style",
     "constant parse_E_ext_particle_function none default", NULL},
    {SCOPE_DECK, KEY_READ, "particles.B_ext_particle_init_style",
     "constant parse_B_ext_particle_function none default", NULL},
    {SCOPE_DECK, KEY_READ, "warpx.E_ext_grid_init_style", "constant parse_E_ext_grid_function default", NULL},
    {SCOPE_DECK, KEY_READ, "warpx.B_ext_grid_init_style", "constant parse_B_ext_grid_function default", NULL},

    {SCOPE_DECK, KEY_FIXED, "amr.max_level", "0", "mesh refinement"},
    {SCOPE_DECK, KEY_FIXED, "geometry.coord_sys", "0", "cylindrical geometry"},
    {SCOPE_DECK, KEY_FIXED, "algo.maxwell_solver", "yee default", "other field solvers"},
    {SCOPE_DECK, KEY_FIXED, "algo.evolve_scheme", "explicit default", "implicit solvers"},
    {SCOPE_DECK, KEY_FIXED, "warpx.do_electrostatic", "none", "electrostatic solvers"},
    {SCOPE_DECK, KEY_FIXED, "algo.em_solver_medium", "vacuum default", "media"},
    {SCOPE_DECK, KEY_FIXED, "algo.field_gathering", "energy-conserving default",
     "momentum-conserving gather"},
    {SCOPE_DECK, KEY_FIXED, "algo.charge_deposition", "standard default", "other charge deposition"},
    {SCOPE_DECK, KEY_FIXED, "warpx.grid_type", "staggered default", "collocated or hybrid grids"},
    {SCOPE_DECK, KEY_FIXED, "warpx.do_nodal warpx.do_current_centering", "0", "collocated or hybrid grids"},
    {SCOPE_DECK, KEY_FIXED, "warpx.do_dive_cleaning warpx.do_divb_cleaning", "0", "divergence cleaning"},
    {SCOPE_DECK, KEY_FIXED, "warpx.use_filter_compensation particles.use_fdtd_nci_corr", "0",
     "other filters"},
    {SCOPE_DECK, KEY_FIXED, "warpx.do_moving_window", "0", "moving window"},
    {SCOPE_DECK, KEY_FIXED, "warpx.gamma_boost", "1", "boosted frame"},
    {SCOPE_DECK, KEY_FIXED, "warpx.num_mirrors", "0", "mirrors"},
    {SCOPE_DECK, KEY_FIXED, "particles.crop_on_PEC_boundary", "0", "cropping of paths at walls"},
    {SCOPE_DECK, KEY_FIXED, "warpx.use_hybrid_QED warpx.do_qed_schwinger", "0", "QED"},
    {SCOPE_DECK, KEY_FIXED, "warpx.dt_update_interval", "0 -1", "adaptive time step"},
    {SCOPE_DECK, KEY_FIXED, "lasers.names", "", "lasers"},
    {SCOPE_DECK, KEY_FIXED, "collisions.collision_names", "", "collisions"},
    {SCOPE_DECK, KEY_FIXED, "fluids.species_names", "", "fluids"},
    {SCOPE_DECK, KEY_FIXED, "particles.photon_species", "", "photons"},
    {SCOPE_DECK, KEY_FIXED, "particles.rigid_injected_species", "", "rigid injection"},
    {SCOPE_DECK, KEY_FIXED, "lattice.elements", "", "accelerator lattices"},
    {SCOPE_DECK, KEY_FIXED, "warpx.reduced_diags_names", "", "reduced diagnostics"},
    {SCOPE_DECK, KEY_FIXED, "warpx.checkpoint_signals", "", "checkpoints on a signal without a stop"},
    {SCOPE_DECK, KEY_FIXED, "warpx.break_signals", "TERM USR1 SIGTERM SIGUSR1",
     "stop on other signals than TERM and USR1"},
    {SCOPE_DECK, KEY_REFUSED, "warpx.eb_* eb2.*", NULL, "embedded boundaries"},
    {SCOPE_DECK, KEY_REFUSED, "boundary.potential_*", NULL, "electrostatic solvers"},
    {SCOPE_DECK, KEY_REFUSED, "warpx.zmax_plasma_to_compute_max_step warpx.compute_max_step_from_btd", NULL,
     "boosted frame"},
    {SCOPE_DECK, KEY_REFUSED, "warpx.max_dt warpx.max_omega*", NULL, "adaptive time step"},
    {SCOPE_DECK, KEY_REFUSED, "warpx.abort_on_warning_threshold", NULL, "stop on a warning"},
    {SCOPE_DECK, KEY_DORMANT,
     "warpx.regrid_int warpx.*_centering_no* warpx.do_similar_dm_pml "
     "boundary.particle_eb particles.nspecies lasers.nlasers "
     "warpx.pml_* warpx.do_pml_* warpx.v_particle_pml warpx.moving_window_* warpx.*_moving_window_step "
     "warpx.boost_direction warpx.mirror_z* warpx.fine_tag_* warpx.ref_patch_function* warpx.refine_plasma "
     "warpx.do_subcycling warpx.n_*_buffer amr.ref_ratio* particles.*_main_grid warpx.n_rz_azimuthal_modes "
     "warpx.self_fields_* warpx.poisson_solver particles.repeated_plasma_lens_* "
     "boundary.reflect_all_velocities "
     "boundary.*.u_th psatd.* macroscopic.* hybrid_pic_model.* implicit_evolve.* qed_*.* reduced_diags.*",
     NULL, NULL},
    {SCOPE_DECK, KEY_TUNING,
     "amr.max_grid_size* amr.blocking_factor* amr.refine_grid_layout* amr.verbose amr.v warpx.numprocs "
     "warpx.verbose warpx.limit_verbose_step warpx.always_warn_immediately warpx.used_inputs_file "
     "warpx.serialize_initial_conditions warpx.do_dynamic_scheduling warpx.safe_guard_cells "
     "warpx.override_sync_intervals warpx.do_device_synchronize warpx.do_single_precision_comms "
     "warpx.sort_intervals warpx.sort_bin_size warpx.sort_idx_type warpx.sort_particles_for_deposition "
     "warpx.do_shared_mem_* warpx.shared_mem_current_tpb warpx.shared_tilesize warpx.roundrobin_sfc "
     "warpx.split_high_density_boxes* warpx.*_io_nfiles warpx.mffile_nstreams algo.load_balance_* "
     "algo.costs_heuristic_* particles.do_tiling particles.tile_size amrex.* tiny_profiler.* fabarray.* "
     "particles.max_grid_crossings ablastr.fillboundary_always_sync",
     NULL, NULL},

    {SCOPE_SPECIES, KEY_READ,
     "species_type charge mass num_particles_per_cell_each_dim num_particles_per_cell single_particle_pos "
     "single_particle_u single_particle_weight multiple_particles_pos_x multiple_particles_pos_y "
     "multiple_particles_pos_z multiple_particles_ux multiple_particles_uy multiple_particles_uz "
     "multiple_particles_weight xmin xmax ymin ymax zmin zmax density density_function(x,y,z) density_min "
     "density_max ux uy uz ux_min ux_max uy_min uy_max uz_min uz_max ux_m uy_m uz_m ux_th uy_th uz_th "
     "ux_mean uy_mean uz_mean ux_std uy_std uz_std theta theta_function(x,y,z) "
     "ux_mean_function(x,y,z) uy_mean_function(x,y,z) uz_mean_function(x,y,z) "
     "ux_std_function(x,y,z) uy_std_function(x,y,z) uz_std_function(x,y,z) "
     "momentum_function_ux(x,y,z) momentum_function_uy(x,y,z) momentum_function_uz(x,y,z) "
     "momentum_function_ux_m(x,y,z) momentum_function_uy_m(x,y,z) momentum_function_uz_m(x,y,z) "
     "momentum_function_ux_th(x,y,z) momentum_function_uy_th(x,y,z) momentum_function_uz_th(x,y,z)",
     NULL, NULL},
    {SCOPE_SPECIES, KEY_READ, "injection_style",
     "NUniformPerCell NRandomPerCell SingleParticle MultipleParticles none", NULL},
    {SCOPE_SPECIES, KEY_READ, "profile", "constant parse_density_function", NULL},
    {SCOPE_SPECIES, KEY_READ, "momentum_distribution_type",
     "at_rest constant uniform gaussian maxwellian maxwell_boltzmann parse_momentum_function "
     "gaussian_parse_momentum_function",
     NULL},
    {SCOPE_SPECIES, KEY_READ,
     "maxwellian_u_mean_distribution_type maxwellian_u_std_distribution_type theta_distribution_type",
     "constant parser", NULL},
    {SCOPE_SPECIES, KEY_FIXED, "beta", "0", "drift for maxwell_boltzmann"},
    {SCOPE_SPECIES, KEY_FIXED, "beta_distribution_type", "constant", "drift for maxwell_boltzmann"},
    {SCOPE_SPECIES, KEY_FIXED, "do_not_deposit do_not_push do_not_gather", "0", "passive or frozen species"},
    {SCOPE_SPECIES, KEY_FIXED, "initialize_self_fields", "0", "electrostatic solvers"},
    {SCOPE_SPECIES, KEY_FIXED, "do_field_ionization", "0", "ionization"},
    {SCOPE_SPECIES, KEY_FIXED, "do_classical_radiation_reaction", "0", "radiation reaction"},
    {SCOPE_SPECIES, KEY_FIXED, "do_qed_*", "0", "QED"},
    {SCOPE_SPECIES, KEY_FIXED, "do_resampling do_splitting", "0", "resampling"},
    {SCOPE_SPECIES, KEY_FIXED, "do_backward_propagation", "0", "boosted frame"},
    {SCOPE_SPECIES, KEY_FIXED, "save_particles_at_* save_previous_position do_temperature_deposition", "0",
     "such diagnostics"},
    {SCOPE_SPECIES, KEY_FIXED, "addIntegerAttributes addRealAttributes", "", "user-defined attributes"},
    {SCOPE_SPECIES, KEY_FIXED, "injection_sources", "", "species with several sources"},
    {SCOPE_SPECIES, KEY_REFUSED, "reflection_model_*", NULL, "reflecting walls"},
    {SCOPE_SPECIES, KEY_DORMANT,
     "do_continuous_injection bulk_vel_dir beta_function* physical_element ionization_* resampling_* qed_* "
     "self_fields_* attribute.* [xyz]_m [xyz]_rms [xyz]_cut q_tot npart* do_symmetrize focal_distance",
     NULL, NULL},

    {SCOPE_DIAGNOSTIC, KEY_READ,
     "intervals fields_to_plot additional_fields_to_plot species write_species file_prefix file_min_digits "
     "dump_last_timestep",
     NULL, NULL},
    {SCOPE_DIAGNOSTIC, KEY_READ, "diag_type", "Full", "other kinds of diagnostics"},
    {SCOPE_DIAGNOSTIC, KEY_READ, "format", "openpmd plotfile checkpoint", "in-situ formats"},
    {SCOPE_DIAGNOSTIC, KEY_FIXED, "openpmd_backend", "h5 default", "ADIOS2 or JSON output"},
    {SCOPE_DIAGNOSTIC, KEY_FIXED, "openpmd_encoding", "f", "files of several steps"},
    {SCOPE_DIAGNOSTIC, KEY_FIXED, "coarsening_ratio", "1", "coarsened output"},
    {SCOPE_DIAGNOSTIC, KEY_FIXED, "plot_raw_fields plot_raw_fields_guards", "0", "raw fields in its output"},
    {SCOPE_DIAGNOSTIC, KEY_FIXED, "particle_fields_to_plot", "", "fields derived by formulas"},
    {SCOPE_DIAGNOSTIC, KEY_REFUSED, "diag_lo diag_hi", NULL, "output of part of the box"},
    {SCOPE_DIAGNOSTIC, KEY_DORMANT, "adios2_* particle_fields_species particle_fields.*", NULL, NULL},

    {SCOPE_DIAGNOSTIC_SPECIES, KEY_READ, "variables additional_variables", NULL, NULL},
    {SCOPE_DIAGNOSTIC_SPECIES, KEY_FIXED, "random_fraction uniform_stride", "1", "particle filters"},
    {SCOPE_DIAGNOSTIC_SPECIES, KEY_REFUSED, "plot_filter_function*", NULL, "particle filters"},
};

const int key_row_count = COUNT_OF(key_rows);

bool list_next(const char **list, ListWord *word) {
    int length = (int)strcspn(*list, " ");
    snprintf(word->text, sizeof word->text, "%.*s", length, *list);
    *list += length + ((*list)[length] == ' ');
    return length > 0;
}

const KeyRow *key_row_find(KeyScope scope, const char *name) {
    for (const KeyRow *row = key_rows; row < key_rows + key_row_count; row++) {
        ListWord pattern;
        for (const char *list = row->names; row->scope == scope && list_next(&list, &pattern);)
            if (fnmatch(pattern.text, name, 0) == 0) return row;
    }
    return NULL;
}
