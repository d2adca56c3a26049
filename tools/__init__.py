"""Developer tools: the comparison with WarpX and LAMMPS, and the benchmarks."""
