"""Writes files with PyArrow, Awkward, NumPy, safetensors and TensorFlow into a folder, each F beside its value in F.json."""

import decimal
import json
import os
import random
import sys

import awkward as ak
import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq
import safetensors.numpy
import tensorflow as tf

os.chdir(sys.argv[1])
random.seed(8)


def expect(name, value):
    with open(name + ".json", "w") as file:
        json.dump(value, file, default=lambda v: v.decode() if isinstance(v, bytes) else v.tolist())


def draw(t):
    """Returns a random value of an Arrow type."""
    if random.random() < 0.2 or pa.types.is_null(t):
        return None
    if pa.types.is_map(t):
        return [{"key": key, "value": draw(t.item_type)} for key in "ab"[: random.randrange(3)]]
    if pa.types.is_struct(t):
        return {field.name: draw(field.type) for field in t}
    if pa.types.is_nested(t):
        return [draw(t.value_type) for _ in range(getattr(t, "list_size", random.randrange(4)))]
    if pa.types.is_integer(t):
        return random.getrandbits(random.choice([3, t.bit_width - 1, t.bit_width - pa.types.is_signed_integer(t)])) * (
            random.choice([1, -1]) if pa.types.is_signed_integer(t) else 1
        )
    if pa.types.is_floating(t):
        return random.randrange(-999, 999) / 8
    if pa.types.is_boolean(t):
        return random.random() < 0.5
    return "ab" if pa.types.is_fixed_size_binary(t) else random.choice(["", "é", "prefix", "prefix and more than sixteen bytes"])


def columns(types, rows):
    values = {name: [draw(t) for _ in range(rows)] for name, t in types.items()}
    return {name: (pa.array(values[name], t), values[name]) for name, t in types.items()}


def table(pairs):
    rows = zip(*(values for _, values in pairs.values()))
    return pa.table({name: array for name, (array, _) in pairs.items()}), [dict(zip(pairs, row)) for row in rows]


def arrow(name, data, value, chunk=None, **options):
    for extension, new in {".arrow": pa.ipc.new_file, ".arrows": pa.ipc.new_stream}.items():
        with new(name + extension, data.schema, options=pa.ipc.IpcWriteOptions(**options)) as writer:
            writer.write_table(data, chunk)
        expect(name + extension, value)


def parquet(name, data, value, **options):
    pq.write_table(data, name + ".parquet", **options)
    expect(name + ".parquet", value)


numbers = "int8 int16 int32 int64 uint8 uint16 uint32 uint64 float16 float32 float64".split()
point = pa.struct({"x": pa.float32(), "tags": pa.list_(pa.string())})
groups = {
    "flat": {name: pa.type_for_alias(name) for name in numbers + ["bool", "string", "large_binary", "null"]} | {"fixed": pa.binary(2)},
    "nested": {
        "lists": pa.large_list(pa.list_(pa.int64())),
        "points": pa.list_(point),
        "record": pa.struct({"point": point, "flag": pa.bool_()}),
        "map": pa.map_(pa.string(), pa.list_(pa.float64())),
    },
}
for group, types in groups.items():
    data, value = table(columns(types, 40))
    arrow(group, data, value)
    arrow(group + "_sliced_lz4", data.slice(3), value[3:], 16, compression="lz4")
    arrow(group + "_zstd", data, value, compression="zstd")
    arrow(group + "_legacy", data, value, use_legacy_format=True, metadata_version=pa.ipc.MetadataVersion.V4)
    arrow(group + "_empty", data.schema.empty_table(), [])
    parquet(group + "_empty", data.schema.empty_table(), [])
    parquet(group + "_plain", data, value, use_dictionary=False, compression="none", use_compliant_nested_type=False, store_schema=False)
    for codec in ["snappy", "gzip", "brotli", "lz4", "zstd"]:
        parquet(f"{group}_{codec}", data, value, compression=codec, data_page_version=random.choice(["1.0", "2.0"]))
    # Small limits give several row groups and pages, and dictionaries that overflow.
    for version in ["1.0", "2.0"]:
        parquet(f"{group}_long_{version}", *table(columns(types, 3000)), data_page_version=version, row_group_size=1700,
                data_page_size=512, write_batch_size=100, dictionary_pagesize_limit=256, write_page_checksum=True)

encodings = {
    "DELTA_BINARY_PACKED": ["int32", "int64", "uint64"],
    "DELTA_LENGTH_BYTE_ARRAY": ["string"],
    "DELTA_BYTE_ARRAY": ["string", "fixed"],
    "BYTE_STREAM_SPLIT": ["float16", "float32", "float64", "int32", "fixed"],
    "RLE": ["bool"],
}
for encoding, names in encodings.items():
    data, value = table(columns({name: groups["flat"][name] for name in names}, 400))
    parquet(encoding, data, value, use_dictionary=False, column_encoding=encoding, compression="none")

words, values = columns({"": pa.string()}, 30)[""]
shared = {"dictionary": (words.dictionary_encode(), values), "view": (words.cast(pa.string_view()), values)}
pairs = [[i, i + 1] for i in range(30)]
shared["fixed_list"] = (pa.array(pairs, pa.list_(pa.int8(), 2)), pairs)
parquet("layouts", *table(shared))
hidden = pa.array([i % 3 == 0 for i in range(30)])
arrow("layouts", *table(shared | columns({"list_view": pa.list_view(point), "fixed_points": pa.list_(point, 2)}, 30) | {
    "coded_views": (pa.DictionaryArray.from_arrays(range(30), words.cast(pa.string_view())), values),
    "runs": (pc.run_end_encode(words), values),
    "full_nulls": (pa.ListArray.from_arrays(range(31), words, mask=hidden), [[v] if i % 3 else None for i, v in enumerate(values)]),
    "full_records": (pa.StructArray.from_arrays([words], ["w"], mask=hidden), [{"w": v} if i % 3 else None for i, v in enumerate(values)]),
}), 16)

codes = pa.array([0, 1, 0], pa.int8())
alternatives = [{"n": 1, "s": None}, {"n": None, "s": "b"}, {"n": 3, "s": None}]
arrow("unions", *table({
    "sparse": (pa.UnionArray.from_sparse(codes, [pa.array([1, 2, 3]), pa.array(list("abc"))], ["n", "s"]), alternatives),
    "dense": (pa.UnionArray.from_dense(codes, pa.array([0, 0, 1], pa.int32()), [pa.array([1, 3]), pa.array(["b"])], ["n", "s"]), alternatives),
}))

growing = [pa.record_batch({"w": pa.DictionaryArray.from_arrays([n - 1, 0], list("abc")[:n])}) for n in (1, 2, 3)]
arrow("deltas", pa.Table.from_batches(growing), [{"w": w} for w in "aabaca"], emit_dictionary_deltas=True)


def timed(t, field, count=86_400_000):
    return pa.array([count, None], t), [{field: count}, None]


def decimals(t, *texts):
    return pa.array([text and decimal.Decimal(text) for text in texts], t), list(texts)


logical = {
    "date": timed(pa.date32(), "days_since_1970", -3),
    "local": timed(pa.timestamp("ns"), "ns_since_1970", 2**62 + 1),
    "instant": timed(pa.timestamp("us", "UTC"), "us_since_1970_utc"),
    "zoned": (pa.array([[5, None], []], pa.list_(pa.timestamp("us", "Europe/Paris"))), [[{"us_since_1970_utc": 5, "zone": "Europe/Paris"}, None], []]),
    "time": timed(pa.time32("ms"), "ms_since_midnight", 5),
    "duration": timed(pa.duration("s"), "s"),
    "small": decimals(pa.decimal128(5, 2), "-0.05", None),
    "medium": decimals(pa.decimal128(18, 0), "-999999999999999999", "0"),
    "large": decimals(pa.decimal256(50, 3), "12345678901234567890123456789012345678901234567.890", "-1.000"),
}
parquet("logical", *table(logical))
parquet("logical_integers", *table(logical), store_decimal_as_integer=True)
parquet("int96", pa.table({"t": pa.array([253402214400_000001], pa.timestamp("us"))}),
        [{"t": {"days_since_1970": 2932896, "ns_since_midnight": 1000}}], use_deprecated_int96_timestamps=True)
arrow("logical", *table(logical | {
    "date64": timed(pa.date64(), "ms_since_1970"),
    "interval": (pa.array([(1, 2, 3), None], pa.month_day_nano_interval()), [{"months": 1, "days": 2, "ns": 3}, None]),
}))

blocks = np.arange(48).reshape(2, 2, 3, 4)
plain = pa.FixedShapeTensorArray.from_numpy_ndarray(blocks)
permuted = pa.ExtensionArray.from_storage(pa.fixed_shape_tensor(pa.int64(), [2, 3, 4], permutation=[2, 0, 1]), plain.storage)
tensors = {"plain": (plain, blocks.tolist()), "permuted": (permuted, blocks.transpose(0, 3, 1, 2).tolist())}
parquet("tensors", *table(tensors))
arrow("tensors", *table(tensors))

frame = pd.DataFrame({"x": [1.5, 2.5]}, pd.RangeIndex(10, 5, -3, name="id"))
frame.to_parquet("pandas.parquet")
frame.to_feather("pandas.feather")
expect("pandas.parquet", [{"x": 1.5, "id": 10}, {"x": 2.5, "id": 7}])
expect("pandas.feather", [{"x": 1.5, "id": 10}, {"x": 2.5, "id": 7}])

# The exports that the manual gives.
events = [[{"pt": 1.5, "hits": [1, 2]}], [], [{"pt": None, "hits": []}]]
ak.to_parquet(ak.Array(events), "awkward.parquet")
ak.to_feather(ak.Array(events), "awkward.feather")
expect("awkward.parquet", events)
expect("awkward.feather", events)
ragged = tf.ragged.constant([[1, 2], [], [3]])
np.savez("tf_ragged.npz", values=ragged.flat_values, offsets=ragged.row_splits)
expect("tf_ragged.npz", {"values": [1, 2, 3], "offsets": [0, 2, 2, 3]})

cube = np.arange(24).reshape(2, 3, 4)
arrays = {name: cube.astype(name) for name in numbers + ["bool"]} | {"scalar": np.array(2.5), "none": np.zeros((3, 0))}
safetensors.numpy.save_file(arrays, "all.safetensors", metadata={"a": "b"})
expect("all.safetensors", arrays)
for name, array in (arrays | {"string": np.array([["é", ""]], object)}).items():
    tf.io.write_file(f"tensor_{name}.pb", tf.io.serialize_tensor(array))
    expect(f"tensor_{name}.pb", array)
for name, value in {"repeated": -2, "text": "a"}.items():
    tf.io.write_file(f"tensor_{name}.pb", tf.make_tensor_proto(value, shape=[3]).SerializeToString())
    expect(f"tensor_{name}.pb", [value] * 3)
for name in ["int8", "uint64", "float16", "float64", "bool"]:
    tf.io.write_file(f"tensorlist_{name}.pb", tf.io.serialize_tensor(tf.raw_ops.TensorListFromTensor(tensor=arrays[name], element_shape=[3, 4])))
    expect(f"tensorlist_{name}.pb", arrays[name])

arrays |= {"fortran": np.asfortranarray(cube.astype(">i2")), "text": np.array(["é😀", ""], ">U3"), "bytes": np.array([b"ab", b"c"])}
np.savez_compressed("all.npz", **arrays)
expect("all.npz", arrays)
structure = np.dtype([("é", "u1"), ("xy", ">f4", (2,)), ("in", [("s", "U2")])], align=True)
for name, (array, value) in {
    "structured": (np.array([(1, [2, 3], ("a",))], structure), [{"é": 1, "xy": [2, 3], "in": {"s": "a"}}]),
    "dates": (np.array(["1970-01-03", "NaT"], "M8[D]"), [{"days_since_1970": 2}, None]),
    "complex": (np.array([1 + 2j]), [{"real": 1, "imag": 2}]),
}.items():
    np.save(name, array)
    expect(name + ".npy", value)
