"""Arrow's methods use its kernels, and NumPy for arithmetic on indices."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv
import pyarrow.json
import pyarrow.parquet as pq

import agreement
from with_numpy import alternating, bucketed, chunk_offsets, inverse, longest_first, merged, offsets_of, replaced, stable_order

VERSION = pa.__version__


def convert(array):
    return pa.LargeListArray.from_arrays(array.offsets.cast(pa.int64()), convert(array.values)) if agreement.is_level(array) else array


def plain(result):
    return result


def checked(array):
    array.validate(full=not agreement.is_text(array.values) and not agreement.is_level(array.values))
    return array


def ranked(x):
    return longest_first(x.offsets.to_numpy())


def within(x, positions):
    offsets = x.offsets.to_numpy()
    return offsets[:-1].repeat(offsets[1:] - offsets[:-1]) + positions.values.to_numpy()


def reversal(x):
    offsets = x.offsets.to_numpy()
    return (offsets[:-1] + offsets[1:] - 1).repeat(offsets[1:] - offsets[:-1]) - np.arange(offsets[-1])


def keep(x, mask):
    offsets = offsets_of(mask.to_numpy(zero_copy_only=False)).take(x.offsets.to_numpy())
    return pa.LargeListArray.from_arrays(offsets, x.values.filter(mask))


def chunk(x, size):
    outer, inner = chunk_offsets(x.offsets.to_numpy(), size)
    return pa.LargeListArray.from_arrays(outer, pa.LargeListArray.from_arrays(inner, x.values))


def zipped(**fields):
    first = next(iter(fields.values()))
    return pa.LargeListArray.from_arrays(first.offsets, pa.StructArray.from_arrays([f.values for f in fields.values()], list(fields)))


def order_within(x):
    return pc.sort_indices(pa.table({"id": pc.list_parent_indices(x), "x": x.values}), [("id", "ascending"), ("x", "ascending")])


def vocabulary(words):
    return tuple(pa.table(words.value_counts()).sort_by([("counts", "descending"), ("values", "ascending")]).columns)
