"""One line of the benchmark table."""

import re
from dataclasses import dataclass

from tools.programs import ProgramError


@dataclass(frozen=True)
class Row:
    """Times are nanoseconds for one particle or atom in one step."""

    case: str
    time: float
    bytes_each: float
    peer: str
    peer_time: float | None


def last_number(pattern: str, output: str) -> float:
    """The number that the pattern's group matches last in a program's output."""
    found = re.findall(pattern, output)
    if not found:
        raise ProgramError(f"the output has no line like '{pattern}'")
    return float(found[-1])
