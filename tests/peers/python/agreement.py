"""Decides whether a peer's result is ours."""

import numpy as np
import pyarrow as pa


def is_level(array):
    return pa.types.is_list(array.type) or pa.types.is_large_list(array.type)


def is_text(array):
    return array.type in (pa.string(), pa.large_string(), pa.binary(), pa.large_binary())


def dense(array):
    """Returns numbers under any dense axes as a NumPy array of its own, with 0 for null."""
    if pa.types.is_fixed_size_list(array.type):
        rows = dense(array.values)
        return rows.reshape(len(array), array.type.list_size, *rows.shape[1:])
    if not pa.types.is_primitive(array.type):
        raise TypeError("the peer has no such type")
    return np.array((array.fill_null(0) if array.null_count else array).to_numpy(zero_copy_only=False))


class Result:
    """The flat columns of a result, and the offsets of its innermost level if it has any."""

    def __init__(self, value):
        self.columns, self.offsets = [], None
        self.add(value)

    def add(self, value):
        if isinstance(value, pa.Table):
            value = value.to_struct_array()
        if isinstance(value, pa.ChunkedArray):
            value = value.combine_chunks()
        if isinstance(value, pa.ExtensionArray):
            value = value.storage
        if isinstance(value, tuple):  # values and offsets
            self.offsets = value[1]
            self.add(value[0])
        elif isinstance(value, list):
            self.add(np.concatenate(value) if isinstance(value[0], np.ndarray) else pa.array(value))
        elif not isinstance(value, pa.Array):
            value = np.asarray(value).ravel()
            self.columns += [pa.array(value[name]) for name in value.dtype.names] if value.dtype.names else [pa.array(value)]
        elif pa.types.is_struct(value.type):
            for field in value.flatten():
                self.add(field)
        elif is_level(value) or pa.types.is_fixed_size_list(value.type):
            if is_level(value):
                self.offsets = value.offsets.to_numpy()
            elif value.null_count:  # keep a null for each element of a null row
                shown = np.repeat(value.is_valid().to_numpy(zero_copy_only=False), value.type.list_size)
                return self.add(pa.array(dense(value.values), mask=~shown))
            self.add(value.flatten())
        else:
            self.columns.append(value)

    def check(self, value):
        """Raises an error unless a value has these columns. Where we have a null, a peer may have anything."""
        theirs = Result(value)
        if self.offsets is not None and theirs.offsets is not None and not np.array_equal(self.offsets, theirs.offsets):
            raise AssertionError("other offsets")
        for a, b in zip(self.columns, theirs.columns, strict=True):
            if len(a) != len(b):
                raise AssertionError(f"{len(b)} values, not {len(a)}")
            if a.null_count:
                a, b = a.drop_null(), b.filter(a.is_valid())
            if not same(a, b):
                raise AssertionError("other values")


def same(a, b):
    if is_text(a):
        return a.cast(pa.large_binary()).equals(b.cast(pa.large_binary()))
    if a.equals(b):
        return True
    a, b = a.to_numpy(zero_copy_only=False), b.to_numpy(zero_copy_only=False)
    if a.dtype.kind != "f":
        return np.array_equal(a, b)
    # In blocks, which stay in the cache.
    return all(np.allclose(b[i : i + 50_000], a[i : i + 50_000], rtol=2e-3, atol=1e-4) for i in range(0, len(a), 50_000))
