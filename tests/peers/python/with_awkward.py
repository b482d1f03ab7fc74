"""Awkward's indexing is lazy, so its methods pack their results."""

import awkward as ak
import numpy as np
import pyarrow as pa

import agreement
from with_numpy import longest_first

VERSION = ak.__version__
dense = ak.to_packed


def layout(array):
    """Builds what from_arrow would, but with option types only where there are nulls."""
    if agreement.is_level(array):
        content = ak.contents.ListOffsetArray(ak.index.Index64(np.array(array.offsets, np.int64)), layout(array.values))
    elif pa.types.is_struct(array.type):
        content = ak.contents.RecordArray([layout(field) for field in array.flatten()], [field.name for field in array.type])
    elif agreement.is_text(array):
        _, offsets, text = array.cast(pa.large_string()).buffers()
        characters = ak.contents.NumpyArray(np.frombuffer(text, np.uint8), parameters={"__array__": "char"})
        content = ak.contents.ListOffsetArray(ak.index.Index64(np.frombuffer(offsets, np.int64, len(array) + 1)), characters, parameters={"__array__": "string"})
    else:
        content = ak.contents.NumpyArray(agreement.dense(array))
    if array.null_count:
        return ak.contents.ByteMaskedArray(ak.index.Index8(array.is_valid().to_numpy(zero_copy_only=False).view(np.int8)), content, True)
    return content


def convert(array):
    return ak.Array(layout(array))


def plain(result):
    return ak.to_arrow(result, extensionarray=False) if isinstance(result, ak.Array) else result


def ranked(x):
    return longest_first(x.layout.offsets.data)
