"""Each op as a cell writes it, and the quickest ways that we know to get the same values from each peer.

A peer is given its inputs in its own types, with any index that does not depend on the op's arguments
built beforehand.
"""

import awkward as ak
import numpy as np
import pyarrow as pa
import tensorflow as tf
import torch

CELLS = {
    "gather": "ops.Gather(x, order)",
    "reorder": "ops.Reorder(x, ops.Rank(x, 0))",
    "last": "ops.Last(x)",
    "sum": "ops.Sum(x, 0)",
    "cond": "ops.Cond(mask, x, double, shift)",
    "pad": "ops.Pad(x, 0)",
    "scatter-add": "ops.ScatterAdd(table, targets, values)",
    "list-stack": "ops.ListStack(list)",
}


def flat(result):
    """Returns the values of any peer's result as a flat NumPy array."""
    if isinstance(result, tuple):
        result = result[0]
    if isinstance(result, tf.RaggedTensor):
        result = result.flat_values
    if isinstance(result, ak.Array):
        result = ak.ravel(result)
    while isinstance(result, (pa.LargeListArray, pa.FixedSizeListArray)):
        result = result.flatten()
    return np.asarray(result).ravel()


def ranked(offsets):
    # NumPy's stable sort is a radix sort for 16-bit keys, and several times quicker.
    return np.argsort((offsets[:-1] - offsets[1:]).astype(np.int16), kind="stable")


def numpy_methods(w):
    values, offsets, items = w.values, w.offsets, [item.copy() for item in w.stacked]

    def gather(order):
        starts = offsets.take(order)
        lengths = offsets[1:].take(order) - starts
        ends = lengths.cumsum()
        return values.take((starts - ends + lengths).repeat(lengths) + np.arange(ends[-1]), axis=0), ends

    def cond():
        rows = w.mask.repeat(offsets[1:] - offsets[:-1])
        yes, no, out = rows.nonzero()[0], (~rows).nonzero()[0], np.empty_like(values)
        out[yes] = values.take(yes, axis=0) * 2
        out[no] = values.take(no, axis=0) + 100
        return out

    def pad():
        lengths = offsets[1:] - offsets[:-1]
        used = np.arange(lengths.max()) < lengths[:, None]
        out = np.zeros(used.shape + values.shape[1:], values.dtype)
        out[used] = values
        return out

    def add_at():
        out = w.table.copy()
        np.add.at(out, w.targets, values)
        return out

    yield "gather", "take", lambda: gather(w.order)
    yield "reorder", "argsort, take", lambda: gather(ranked(offsets))
    yield "last", "take", lambda: values.take(offsets[1:] - 1, axis=0)
    yield "sum", "add.reduceat", lambda: np.add.reduceat(values, offsets[:-1])
    yield "cond", "take", cond
    yield "pad", "masked assignment", pad
    yield "scatter-add", "add.at", add_at
    yield "list-stack", "array", lambda: np.array(items)
    yield "list-stack", "concatenate", lambda: np.concatenate(items).reshape(w.stacked.shape)


def arrow_methods(w):
    rows = pa.array(w.values.ravel())
    if w.values.ndim > 1:
        rows = pa.FixedSizeListArray.from_arrays(rows, w.values.shape[1])
    x, order = pa.LargeListArray.from_arrays(w.offsets, rows), pa.array(w.order)
    yield "gather", "take", lambda: x.take(order)
    yield "reorder", "argsort, take", lambda: x.take(ranked(w.offsets))
    yield "last", "take", lambda: rows.take(w.offsets[1:] - 1)


def awkward_methods(w):
    x = ak.unflatten(w.values, np.diff(w.offsets))
    yield "gather", "index, to_packed", lambda: ak.to_packed(x[w.order])
    yield "reorder", "argsort, to_packed", lambda: ak.to_packed(x[ranked(w.offsets)])
    yield "last", "index", lambda: ak.to_packed(x[:, -1])
    yield "sum", "sum", lambda: ak.sum(x, axis=1)


def torch_methods(w):
    values, offsets, order, mask, table, targets = map(torch.from_numpy, (w.values, w.offsets, w.order, w.mask, w.table, w.targets))
    matrix, every_row = values.reshape(len(values), -1), torch.arange(len(values))
    items = [torch.from_numpy(item.copy()) for item in w.stacked]
    spread_targets = targets.reshape(-1, *[1] * (values.ndim - 1)).expand_as(values)

    def gather(order):
        lengths = offsets.diff().index_select(0, order)
        ends = lengths.cumsum(0)
        shifts = offsets.index_select(0, order) - ends + lengths
        return values.index_select(0, shifts.repeat_interleave(lengths) + every_row), ends

    def cond():
        rows = mask.repeat_interleave(offsets.diff())
        yes, no, out = rows.nonzero()[:, 0], (~rows).nonzero()[:, 0], torch.empty_like(values)
        return out.index_copy_(0, yes, values.index_select(0, yes) * 2).index_copy_(0, no, values.index_select(0, no) + 100)

    yield "gather", "index_select", lambda: gather(order)
    yield "reorder", "argsort, index_select", lambda: gather(torch.from_numpy(ranked(w.offsets)))
    yield "last", "index_select", lambda: values.index_select(0, offsets[1:] - 1)
    yield "sum", "embedding_bag", lambda: torch.embedding_bag(matrix, every_row, offsets, False, 0, False, None, True)
    yield "sum", "segment_reduce", lambda: torch.segment_reduce(values, "sum", offsets=offsets)
    yield "cond", "index_select, index_copy_", cond
    yield "pad", "jagged_to_padded_dense", lambda: torch.ops.aten._jagged_to_padded_dense_forward(matrix, [offsets], [int(offsets.diff().max())], 0)
    yield "scatter-add", "index_add", lambda: table.index_add(0, targets, values)
    yield "scatter-add", "scatter_add", lambda: table.scatter_add(0, spread_targets, values)
    yield "list-stack", "stack", lambda: torch.stack(items)


def tensorflow_methods(w):
    values, order, mask, table, targets = map(tf.constant, (w.values, w.order, w.mask, w.table, w.targets))
    x = tf.RaggedTensor.from_row_splits(values, w.offsets)
    row_ids, every_row, shape = x.value_rowids(), tf.range(len(w.values)), tf.constant(w.stacked.shape[1:])
    items = tf.raw_ops.TensorListFromTensor(tensor=w.stacked, element_shape=shape)

    def cond():
        sides = tf.gather(tf.cast(mask, tf.int32), row_ids)
        no, yes = tf.dynamic_partition(values, sides, 2)
        return tf.dynamic_stitch(tf.dynamic_partition(every_row, sides, 2), [no + 100, yes * 2])

    yield "gather", "gather", lambda: tf.gather(x, order)
    yield "reorder", "argsort, gather", lambda: tf.gather(x, ranked(w.offsets))
    yield "last", "gather", lambda: tf.gather(values, x.row_splits[1:] - 1)
    yield "sum", "segment_sum", lambda: tf.math.segment_sum(values, row_ids)
    yield "cond", "dynamic_partition", cond
    yield "pad", "to_tensor", x.to_tensor
    yield "scatter-add", "unsorted_segment_sum", lambda: table + tf.math.unsorted_segment_sum(values, targets, len(w.table))
    yield "list-stack", "TensorListStack", lambda: tf.raw_ops.TensorListStack(input_handle=items, element_shape=shape, element_dtype=tf.float32)


PEERS = {
    "NumPy": (np, numpy_methods),
    "Arrow": (pa, arrow_methods),
    "Awkward": (ak, awkward_methods),
    "PyTorch": (torch, torch_methods),
    "TensorFlow": (tf, tensorflow_methods),
}
