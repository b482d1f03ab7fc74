"""Results of TensorFlow."""

import random

import awkward as ak
import numpy as np
import tensorflow as tf

from cases import *

raw = tf.raw_ops


def ragged(x):
    lengths = []
    while isinstance(x.type.content, ak.types.ListType):
        lengths.append(ak.to_numpy(ak.num(x, 1)))
        x = ak.flatten(x)
    return tf.RaggedTensor.from_nested_row_lengths(ak.to_numpy(x), lengths)


def ragged_ops():
    for x, nesting in innermost():
        rt, depth = ragged(x), len(nesting)
        case("row_splits", rt.row_splits, x=x)
        case("value_rowids", rt.value_rowids(), x=x)
        case("from_value_rowids", tf.RaggedTensor.from_value_rowids(rt.values, rt.value_rowids(), len(x)),
             x=ak.flatten(x), ids=rt.value_rowids().numpy(), n=len(x))
        case("tf.ragged.map_flat_values", tf.ragged.map_flat_values(tf.nn.relu, rt), x=x)
        rows = wide(len(ak.ravel(x)), random.Random(1))
        case("with_flat_values", rt.with_flat_values(rows), x=x, rows=rows)
        case("tf.ragged.boolean_mask", tf.ragged.boolean_mask(rt, rt > 0), x=x, mask=x > 0)
        ids, table = tensor(nesting, ints), wide(4, random.Random(2))
        case("tf.gather", tf.gather(table, ragged(ids)), x=table, indices=ids)
        case("tf.reverse", tf.reverse(rt, [depth]), x=x)
        for level in range(depth):
            axis = level + 1
            case("row_lengths", rt.row_lengths(axis), x=x, level=level)
            case("merge_dims", rt.merge_dims(level, axis), x=x, level=level)
            case("tf.tile", tf.tile(rt, [2 if k == axis else 1 for k in range(depth + 1)]), x=x, level=level, times=2)
            y = x[(slice(None),) * axis + (slice(1),)]
            case("tf.ragged.stack", tf.ragged.stack([rt, ragged(y)], axis), x=x, y=y, level=level)
            places = ak.local_index(x, axis)[(slice(None),) * axis + (slice(None, None, -2),)]
            case("tf.gather(batch_dims)", tf.gather(rt, ragged(places), batch_dims=axis), x=x, level=level, indices=places)
        case("tf.ragged.stack", tf.ragged.stack([rt, rt[:1]]), x=x, y=x[:1], level=WHOLE)
        case("tf.tile", tf.tile(rt, [3] + [1] * depth), x=x, level=WHOLE, times=3)
        case("tf.concat", tf.concat([rt, rt[:1]], 0), x=x, y=x[:1])
        if depth == 1:
            case("to_tensor", rt.to_tensor(7.0), x=x, fill=7.0)
            padded = rt.to_tensor().numpy()
            case("from_tensor", tf.RaggedTensor.from_tensor(padded, rt.row_lengths()), x=padded, lengths=ak.num(x))
            case("tf.sequence_mask", tf.sequence_mask(rt.row_lengths(), 5), lengths=ak.num(x), length=5)
        ids = ints(len(x), random.Random(3))
        case("tf.ragged.stack_dynamic_partitions", tf.ragged.stack_dynamic_partitions(rt, ids.astype(np.int32), 5), x=x, ids=ids, n=5)
        case("tf.signal.frame", each(lambda row: tf.signal.frame(tf.constant(row, tf.float64), 3, 1, pad_end=True) if row else [], depth, x),
             x=x, size=3)
        running = lambda row: tf.scan(lambda state, v: tf.tanh(state + v), tf.constant(row, tf.float64), np.float64(0)) if row else []
        states = each(running, depth, x)
        case("tf.scan", (states, each(lambda row: row[-1] if row else 0, depth, states)), x=x)
        case("tf.math.top_k", each(lambda row: tf.math.top_k(tf.constant(row, tf.float64), min(2, len(row))).values, depth, x), x=x, k=2)
    for starts, ends, step in (([0, 5, 8], [3, 3, 12], 2), ([4, 0], [-1, 2], -2), ([], [], 1)):
        starts, ends = np.array(starts, np.int64), np.array(ends, np.int64)
        case("tf.ragged.range", tf.ragged.range(starts, ends, step), start=starts, end=ends, step=step)
    x = tensor([[3, 0, 5, 1, 2, 6]], ints)
    batches = tf.data.Dataset.from_tensor_slices(ragged(x)).map(lambda row: row + 1).bucket_by_sequence_length(tf.size, [2, 5], [9, 9, 9])
    buckets = sorted(([[v - 1 for v in row if v] for row in plain(batch)] for batch in batches), key=lambda rows: len(rows[0]))
    case("bucket_by_sequence_length", buckets, x=x, bounds=Ints([2, 5]))


def segments():
    for n in (7, 0):
        x, ids = wide(n, random.Random(0)), ints(n, random.Random(1))
        parts = tf.dynamic_partition(x, ids.astype(np.int32), 5)
        case("tf.dynamic_partition", parts, x=x, ids=ids, n=5)
        places = tf.dynamic_partition(np.arange(n, dtype=np.int32), ids.astype(np.int32), 5)
        counts = np.bincount(ids, minlength=5)
        joined = ak.unflatten(np.concatenate(parts), counts)
        case("tf.dynamic_stitch(of a partition)", tf.dynamic_stitch(places, parts), ids=ids, parts=joined)
        order = np.array(random.Random(2).sample(range(n), n), np.int32)
        case("tf.dynamic_stitch", tf.dynamic_stitch(tf.split(order, counts), parts), parts=joined, indices=ak.unflatten(order, counts))
        for name in ("sum", "mean", "sqrt_n"):
            case("tf.math.unsorted_segment_" + name, getattr(tf.math, "unsorted_segment_" + name)(x, ids, 5), x=x, ids=ids, n=5)
        for name in ("sum", "mean", "max", "min"):
            rising = np.sort(ids)
            case("tf.math.segment_" + name, getattr(tf.math, "segment_" + name)(x, rising), x=x, ids=rising, n=int(rising.max(initial=-1)) + 1)
        lowest = -9.0  # TensorFlow's own, the least float64, would drown finite differences
        case("tf.math.unsorted_segment_max", np.maximum(tf.math.unsorted_segment_max(x, ids, 5), lowest), x=x, ids=ids, n=5, lowest=lowest)
    for x, _ in innermost(strings):
        words, _, counts = plain(tuple(tf.unique_with_counts(tf.constant(ak.ravel(x).tolist(), tf.string))))
        ranked = sorted(zip(words, counts), key=lambda pair: (-pair[1], pair[0]))
        case("tf.unique_with_counts", ([word for word, _ in ranked], [count for _, count in ranked]), x=x)


def lists():
    def handle(l):
        h = raw.TensorListReserve(element_shape=l.shape, num_elements=len(l.items), element_dtype=tf.float64)
        for i, item in enumerate(l.items):
            if item is not None:
                h = raw.TensorListSetItem(input_handle=h, index=i, item=item)
        return h

    def get(h, i):
        return raw.TensorListGetItem(input_handle=h, index=i, element_shape=-1, element_dtype=tf.float64)

    def items(h):
        return [get(h, i) for i in range(raw.TensorListLength(input_handle=h))]

    a, b, c = wide(3, random.Random(0))
    x = wide(2, random.Random(1))
    case("TensorListReserve", items(handle(List([3], None, None))), shape=Ints([3]), n=2)
    case("TensorListFromTensor", items(raw.TensorListFromTensor(tensor=x, element_shape=[3])), x=x)
    scattered = raw.TensorListScatterV2(tensor=x, indices=[2, 0], element_shape=[3], num_elements=4)
    case("TensorListScatterV2", items(scattered), x=x, indices=[2, 0], size=4)
    case("TensorListSplit", items(raw.TensorListSplit(tensor=x, element_shape=[-1, 3], lengths=[0, 2])), x=x, lengths=[0, 2])
    for l in (List([3]), List([3], a, None, b), List([-1], c, None)):
        h, n = handle(l), len(l.items)
        case("TensorListLength", raw.TensorListLength(input_handle=h), l=l)
        case("TensorListElementShape", raw.TensorListElementShape(input_handle=h, shape_type=tf.int64), l=l)
        case("TensorListPushBack", items(raw.TensorListPushBack(input_handle=h, tensor=c)), l=l, x=c)
        pushed = raw.TensorListPushBackBatch(input_handles=tf.stack([h, h]), tensor=x)
        case("TensorListPushBackBatch", [items(pushed[0]), items(pushed[1])], a=l, b=l, x=x)
        for size in (1, 4):
            case("TensorListResize", items(raw.TensorListResize(input_handle=h, size=size)), l=l, size=size)
        into = raw.TensorListScatterIntoExistingList(input_handle=h, tensor=x, indices=[max(n, 1), 0])
        case("TensorListScatterIntoExistingList", items(into), l=l, indices=[max(n, 1), 0], x=x)
        other = List([3], b)
        case("TensorListConcatLists", items(raw.TensorListConcatLists(input_a=handle(List([3], *l.items)), input_b=handle(other), element_dtype=tf.float64)),
             a=l, b=other)
        case("TensorListStack", raw.TensorListStack(input_handle=h, element_shape=-1, element_dtype=tf.float64), l=l)
        case("AddN", items(raw.AddN(inputs=[h, h])), a=l, b=l)
        case("ZerosLike", items(raw.ZerosLike(x=h)), l=l)
        if n:
            case("TensorListGetItem", get(h, 1), l=l, i=1)
            case("TensorListSetItem", items(raw.TensorListSetItem(input_handle=h, index=1, item=b)), l=l, i=1, x=b)
            case("TensorListGather", raw.TensorListGather(input_handle=h, indices=[1, 0], element_shape=-1, element_dtype=tf.float64), l=l, indices=[1, 0])
        if n and l.shape == [3]:
            rest, last = raw.TensorListPopBack(input_handle=h, element_shape=-1, element_dtype=tf.float64)
            case("TensorListPopBack", (items(rest), last), l=l)
    l = List([-1], a, b[:0], c[:1])
    joined = raw.TensorListConcatV2(input_handle=handle(l), element_shape=[-1], leading_dims=tf.constant([], tf.int64), element_dtype=tf.float64)
    case("TensorListConcatV2", tf.RaggedTensor.from_row_lengths(*joined), l=l)


def record():
    ragged_ops()
    segments()
    lists()
