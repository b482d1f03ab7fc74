"""NumPy has no ragged type, so its methods work on values and offsets."""

import functools
import itertools

import numpy as np
import pyarrow as pa

import agreement

VERSION = np.__version__
generator = np.random.default_rng()


class Sequences:
    """What NumPy's and PyTorch's ragged values share. Indices that need no argument of an op are built beforehand."""

    def __init__(self, values, offsets):
        self.values, self.offsets = values, offsets

    def __len__(self):
        return len(self.offsets) - 1

    starts = functools.cached_property(lambda self: self.offsets[:-1])
    ends = functools.cached_property(lambda self: self.offsets[1:])
    lengths = property(lambda self: self.ends - self.starts)


class Ragged(Sequences):
    rows = functools.cached_property(lambda self: np.arange(self.offsets[-1]))
    ids = functools.cached_property(lambda self: self.spread(np.arange(len(self))))

    def spread(self, each):
        return each.repeat(self.ends - self.starts, axis=0)

    def spans(self, starts, lengths, step=1):
        offsets = offsets_of(lengths)
        if step != 1:
            rows = (starts - step * offsets[:-1]).repeat(lengths) + np.arange(0, step * offsets[-1], step)
        else:
            rows = (starts - offsets[:-1]).repeat(lengths) + np.arange(offsets[-1])
        return Ragged(self.values.take(rows, axis=0), offsets)

    def take(self, indices, axis=0):
        starts = self.offsets.take(indices)
        return self.spans(starts, self.ends.take(indices) - starts)

    def keep(self, mask):
        return Ragged(self.values.take(mask.nonzero()[0], axis=0), offsets_of(mask).take(self.offsets))

    def tolist(self):
        rows = self.values.tolist()
        return [rows[start:end] for start, end in itertools.pairwise(self.offsets.tolist())]


def convert(array):
    if agreement.is_level(array):
        return Ragged(convert(array.values), np.array(array.offsets, np.int64))
    if pa.types.is_struct(array.type):
        return np.asarray(np.rec.fromarrays([agreement.dense(field) for field in array.flatten()]))
    return agreement.dense(array)


def plain(result):
    return (plain(result.values), result.offsets) if isinstance(result, Ragged) else result


# Indices, which the other peers' methods borrow


def offsets_of(lengths):
    offsets = np.zeros(len(lengths) + 1, np.int64)
    lengths.cumsum(out=offsets[1:])
    return offsets


def stable_order(keys):
    # The stable sort is a radix sort for 16-bit keys, and several times quicker.
    if len(keys) > 500 and -(2**15) <= keys.min() and keys.max() < 2**15:
        keys = keys.astype(np.int16)
    return keys.argsort(kind="stable")


def longest_first(offsets):
    return stable_order(offsets[:-1] - offsets[1:])


def inverse(order):
    places = np.empty_like(order)
    places[order] = np.arange(len(order))
    return places


def replaced(n, indices):
    sources = np.arange(n)
    sources[indices] = np.arange(n, n + len(indices))
    return sources


def merged(mask):
    before = mask.cumsum()
    return np.where(mask, before - 1, before[-1] + np.arange(len(mask)) - before)


def alternating(n):
    return np.arange(2 * n).reshape(2, n).T.ravel()


def bucketed(lengths, low, high):
    buckets = (lengths >= low).view(np.int8) + (lengths >= high).view(np.int8)
    np.bincount(buckets).cumsum()
    return buckets.argsort(kind="stable")


def steps(offsets, order):
    """Returns the rows in order of time step, and the size of each step."""
    sizes = len(order) - np.bincount(offsets[1:] - offsets[:-1]).cumsum()[:-1]
    starts = offsets.take(order)
    return np.concatenate([starts[:n] + t for t, n in enumerate(sizes.tolist())]), sizes


# Methods of more than a line


def ranked(x):
    return longest_first(x.offsets)


def across(each, rows):
    return each if rows.ndim == 1 else each[:, None]


def concat(a, b):
    if not isinstance(a, Ragged):
        return np.concatenate([a, b])
    return Ragged(concat(a.values, b.values), np.concatenate([a.offsets, b.ends + a.offsets[-1]]))


def cond(mask, x):
    rows = x.spread(mask)
    yes, no, out = rows.nonzero()[0], (~rows).nonzero()[0], np.empty_like(x.values)
    out[yes] = x.values.take(yes, axis=0) * 2
    out[no] = x.values.take(no, axis=0) + 100
    return out


def pad(x, fill=0):
    lengths = x.lengths
    used = np.arange(lengths.max()) < lengths[:, None]
    shape = used.shape + x.values.shape[1:]
    out = np.full(shape, fill, x.values.dtype) if fill else np.zeros(shape, x.values.dtype)
    out[used] = x.values
    return out, used


def sort_padded(x):
    if len(x) * x.lengths.max() > 100 * len(x.values):
        raise MemoryError("too uneven to pad")
    out, used = pad(x, 10**9)
    out.sort()
    return out[used]


def add_at(table, targets, values):
    out = table.copy()
    np.add.at(out, targets, values)
    return out


def windows(x):
    out = np.zeros((len(x.values) + 1, 3), x.values.dtype)
    out[1:, 0], out[:-1, 1], out[:-2, 2] = x.values, x.values, x.values[1:]
    out[x.starts, 0] = out[x.ends - 1, 2] = 0
    return out[:-1]


def ranges(lengths):
    offsets = offsets_of(lengths)
    return Ragged(np.arange(offsets[-1]) - offsets[:-1].repeat(lengths), offsets)


def chunk_offsets(offsets, size):
    counts = (offsets[1:] - offsets[:-1] + size - 1) // size
    outer = offsets_of(counts)
    starts = (offsets[:-1] - size * outer[:-1]).repeat(counts) + np.arange(0, size * outer[-1], size)
    return outer, np.append(starts, offsets[-1])


def chunk(x, size):
    outer, inner = chunk_offsets(x.offsets, size)
    return Ragged(Ragged(x.values, inner), outer)


def run_lengths(x):
    edges = np.empty(len(x.values) + 1, bool)
    np.not_equal(x.values[1:], x.values[:-1], out=edges[1:-1])
    edges[x.offsets] = True
    return Ragged(np.diff(edges.nonzero()[0]), offsets_of(edges).take(x.offsets))


def index_of(words, values):
    order = words.argsort()
    return order.take(words.take(order).searchsorted(values))


def cumsum(x):
    totals = np.zeros((len(x.values) + 1, *x.values.shape[1:]), np.result_type(x.values.dtype, np.int64))
    x.values.cumsum(0, totals.dtype, totals[1:])
    return (totals[1:] - x.spread(totals.take(x.starts, axis=0))).astype(x.values.dtype, copy=False)


def softmax(x):
    weights = np.exp(x.values - x.spread(np.maximum.reduceat(x.values, x.starts)))
    return weights / x.spread(np.add.reduceat(weights, x.starts))


def to_steps(x, order):
    sources, sizes = steps(x.offsets, order)
    data = x.values.take(sources, axis=0)
    return [data[start:end] for start, end in itertools.pairwise(offsets_of(sizes).tolist())]


def pack(x):
    order = ranked(x)
    sources, sizes = steps(x.offsets, order)
    return x.values.take(sources, axis=0), sizes, order, inverse(order)


def unpack(data, sizes, order, places):
    lengths = (len(sizes) - np.bincount(sizes, minlength=len(order) + 1).cumsum()[:-1]).take(places)
    times = ranges(lengths)
    return Ragged(data.take(offsets_of(sizes).take(times.values) + places.repeat(lengths), axis=0), times.offsets)


def scan(x):
    sources, sizes = steps(x.offsets, ranked(x))
    data, state, start = x.values.take(sources, axis=0), np.zeros((len(x), *x.values.shape[1:]), x.values.dtype), 0
    out = np.empty_like(data)
    for n in sizes.tolist():
        state = out[sources[start : start + n]] = state[:n] * 0.5 + data[start : start + n]
        start += n
    return out


def with_item(items, i, item):
    items = items.copy()
    items[i] = item
    return items


def from_lists(lists, dtype):
    offsets = offsets_of(np.fromiter(map(len, lists), np.int64, len(lists)))
    return Ragged(np.fromiter(itertools.chain.from_iterable(lists), dtype, offsets[-1]), offsets)
