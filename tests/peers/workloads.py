"""The inputs that every library is timed on."""

from dataclasses import dataclass

import numpy as np

# name: (sequences, longest sequence, row shape, items in the list to stack)
SIZES = {
    "small": (32, 20, (8,), 32),
    "short": (1_000_000, 18, (), 100_000),
    "wide": (20_000, 32, (128,), 20_000),
}


@dataclass
class Workload:
    values: np.ndarray  # float32 rows
    offsets: np.ndarray
    order: np.ndarray  # every sequence once, in random order
    mask: np.ndarray  # one flag for each sequence
    table: np.ndarray  # one row for each sequence, to add to
    targets: np.ndarray  # a row of the table for each row of values
    stacked: np.ndarray  # its rows are the items of the list


def generate(name, rng):
    """Draws a workload, whose size varies by a tenth with the seed. No sequence is empty, since the peers' last row would be wrong."""
    sequences, longest, row, items = SIZES[name]
    scale = rng.uniform(0.9, 1.1)
    sequences, items = round(sequences * scale), round(items * scale)
    offsets = np.concatenate([[0], np.cumsum(rng.integers(1, longest + 1, sequences))])
    rows = int(offsets[-1])
    values = rng.random((rows, *row), dtype=np.float32)
    per_item = rows // items
    return Workload(
        values=values,
        offsets=offsets,
        order=rng.permutation(sequences),
        mask=rng.random(sequences) < 0.5,
        table=rng.random((sequences, *row), dtype=np.float32),
        targets=rng.integers(0, sequences, rows),
        stacked=values[: items * per_item].reshape(items, per_item, *row),
    )
