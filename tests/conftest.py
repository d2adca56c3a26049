import subprocess

import pytest

from tools.programs import mote as mote_path


@pytest.fixture
def mote(tmp_path):
    """Runs the program in tmp_path, and asserts its exit status unless `status` is None."""

    def run(*arguments, status=0, **options):
        if "input" not in options:
            options.setdefault("stdin", subprocess.DEVNULL)
        command = [mote_path(), *map(str, arguments)]
        result = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=False, **options)
        assert status is None or result.returncode == status, result.stderr
        return result

    return run
