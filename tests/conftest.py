import subprocess

import pytest

from tools.programs import mote as mote_path

# More ranks than cores, talking through shared memory. MPI itself leaks.
LAUNCH_SETTINGS = {
    "OMP_NUM_THREADS": "1",
    "ASAN_OPTIONS": "detect_leaks=0",
    "OMPI_ALLOW_RUN_AS_ROOT": "1",
    "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM": "1",
    "OMPI_MCA_rmaps_base_oversubscribe": "1",
    "OMPI_MCA_mpi_yield_when_idle": "1",
    "OMPI_MCA_hwloc_base_binding_policy": "none",
    "OMPI_MCA_pml": "ob1",
    "OMPI_MCA_btl": "self,vader",
    "OMPI_MCA_btl_vader_single_copy_mechanism": "none",
    "OMPI_MCA_orte_execute_quiet": "1",
    "OMPI_MCA_odls_base_sigkill_timeout": "0",
}


def command_line(arguments, ranks, wrapper=()):
    launcher = ["env", *(f"{key}={value}" for key, value in LAUNCH_SETTINGS.items()), "mpiexec", "-n", ranks]
    return [str(word) for word in (*(launcher if ranks else []), *wrapper, mote_path(), *arguments)]


@pytest.fixture
def mote(tmp_path):
    """Runs the program in tmp_path, and asserts its exit status unless `status` is None.

    With `ranks` it runs under mpiexec. Each rank is started through the words of `wrapper`.
    """

    def run(*arguments, status=0, ranks=None, wrapper=(), **options):
        if "input" not in options:
            options.setdefault("stdin", subprocess.DEVNULL)
        command = command_line(arguments, ranks, wrapper)
        result = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=False, **options)
        assert status is None or result.returncode == status, result.stderr
        return result

    return run


@pytest.fixture
def start_mote(tmp_path):
    """Starts the program in tmp_path, and gives its process without waiting."""
    started = []

    def start(*arguments, ranks=None):
        pipes = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
        started.append(subprocess.Popen(command_line(arguments, ranks), cwd=tmp_path, text=True, **pipes))
        return started[-1]

    yield start
    for process in started:
        with process:
            process.terminate()
