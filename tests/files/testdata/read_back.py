"""Reads every file in a folder with the libraries that own its format, and compares it with the JSON beside it."""

import glob
import json
import os
import sys

import awkward as ak
import numpy as np
import pyarrow as pa
import pyarrow.csv
import pyarrow.json
import pyarrow.parquet as pq
import safetensors.numpy
import tensorflow as tf

# Awkward 2.6 asks whether a type is of this class, which PyArrow has since removed.
pa.lib.PyExtensionType = getattr(pa.lib, "PyExtensionType", type("PyExtensionType", (), {}))


def rows(table):
    table.validate(full=True)
    return table.column(0).to_pylist() if table.column_names == [""] else table.to_pylist()


def walk(value):
    """Stands in for to_list, which fails on nulls with Awkward 2.6 and NumPy 2.5."""
    if isinstance(value, ak.Record):
        return {name: walk(value[name]) for name in value.fields}
    if isinstance(value, ak.Array):
        return [walk(item) for item in value]
    return value.item() if isinstance(value, np.generic) else value


def plain(array):
    array = np.asarray(array)
    return (np.char.decode(array.astype(bytes)) if array.dtype == object else array).tolist()


def named(arrays):
    return {name: plain(array) for name, array in arrays.items()}


def tensorflow(path):
    content = tf.io.read_file(path)
    dtype = tf.as_dtype(type(tf.make_tensor_proto(0)).FromString(content.numpy()).dtype)
    tensor = tf.io.parse_tensor(content, dtype)
    return tensor_list(tensor, path) if dtype == tf.variant else plain(tensor)


def tensor_list(handle, path):
    """The name says the dtype at each depth, as in list_variant-int32.pb."""
    dtype, _, inner = path.removeprefix("list_").removesuffix(".pb").partition("-")

    def item(i):
        try:
            value = tf.raw_ops.TensorListGetItem(input_handle=handle, index=i, element_shape=-1, element_dtype=tf.as_dtype(dtype))
        except tf.errors.InvalidArgumentError as error:
            assert "Incompatible shapes during merge" in error.message, error  # it found no shape for the zeros of an unset item
            return None
        return tensor_list(value, inner) if inner else plain(value)

    return [item(i) for i in range(tf.raw_ops.TensorListLength(input_handle=handle))]


readers = {
    ".arrow": [lambda p: rows(pa.ipc.open_file(p).read_all()), lambda p: walk(ak.from_feather(p))],
    ".arrows": [lambda p: rows(pa.ipc.open_stream(p).read_all())],
    ".parquet": [lambda p: rows(pq.read_table(p, page_checksum_verification=True)), lambda p: walk(ak.from_parquet(p))],
    ".jsonl": [lambda p: rows(pa.json.read_json(p)), lambda p: walk(ak.from_json(open(p).read(), line_delimited=True))],
    ".csv": [lambda p: rows(pa.csv.read_csv(p))],
    ".npy": [lambda p: plain(np.load(p))],
    ".npz": [lambda p: named(np.load(p))],
    ".safetensors": [lambda p: named(safetensors.numpy.load_file(p))],
    ".pb": [tensorflow],
}

os.chdir(sys.argv[1])
faults = []
for expected in sorted(glob.glob("*.json")):
    path, want = expected.removesuffix(".json"), json.load(open(expected))
    for read in readers[os.path.splitext(path)[1]]:
        if (got := read(path)) != want:
            faults.append(f"{path}:\n got {got}\nwant {want}")
sys.exit("\n".join(faults) or None)
