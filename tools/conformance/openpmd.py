"""Reads one step of Mote's or WarpX's openPMD output."""

from dataclasses import dataclass
from pathlib import Path

import h5py
import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float64]
Records = dict[str, Array]  # by names such as "E/x" and "rho", in SI


@dataclass(frozen=True)
class Step:
    time: float
    fields: Records
    species: dict[str, Records]
    axes: dict[str, tuple[float, float, int]]  # offset, spacing and cells, by label


def read_records(group: h5py.Group) -> Records:
    records: Records = {}

    def add(name: str, item: h5py.Dataset | h5py.Group) -> None:
        if "unitSI" in item.attrs and not name.startswith("particlePatches"):
            is_constant = isinstance(item, h5py.Group)
            values = np.full(item.attrs["shape"], item.attrs["value"]) if is_constant else item[()]
            records[name] = values * item.attrs["unitSI"]

    group.visititems(add)
    return records


def read_step(path: Path) -> Step:
    with h5py.File(path) as file:
        (step,) = file["data"].values()
        fields = read_records(step["fields"]) if "fields" in step else {}
        species = {name: read_records(group) for name, group in step.get("particles", {}).items()}
        axes = {}
        for name, values in fields.items():
            mesh = step["fields"][name.split("/")[0]].attrs
            for i, label in enumerate(mesh["axisLabels"]):
                axes[label.decode()] = (mesh["gridGlobalOffset"][i], mesh["gridSpacing"][i], values.shape[i])
        return Step(float(step.attrs["time"]), fields, species, axes)
