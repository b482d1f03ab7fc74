"""Seeded inputs, and the file of cases that the peers' results go into."""

import json
import random

import awkward as ak
import numpy as np

# Awkward 2.6 insists on a Python int here, which NumPy 2.5 does not return.
_count_nonzero = np.count_nonzero
np.count_nonzero = lambda *args, **options: plain(_count_nonzero(*args, **options))

WHOLE, COLUMNS = "Whole", "Columns"

_tensors, _lines = {}, []


class List:
    """A TensorList argument: float64 items, None where unset."""

    def __init__(self, shape, *items):
        self.shape, self.items = shape, items


class Ints(list):
    """An argument that Go takes as an []int."""


class Tensors(list):
    """An argument that Go takes as a slice of tensors."""


def case(peer, want, **arguments):
    """Records that the call which docs/peers.md gives for peer returns want. A tuple is several results."""
    results = want if isinstance(want, tuple) else (want,)
    _lines.append({"peer": peer, "args": {k: _argument(v) for k, v in arguments.items()}, "want": plain(results)})


def write(path):
    with open(path, "w", encoding="utf-8") as out:
        for line in _lines:
            print(json.dumps(line, separators=(",", ":"), ensure_ascii=False, allow_nan=False), file=out)


def plain(v):
    """Returns any peer's value as lists, dicts and scalars."""
    for method in ("to_list", "to_pylist", "tolist", "numpy"):
        if hasattr(v, method):
            return plain(getattr(v, method)())
    if isinstance(v, dict):
        return {k: plain(item) for k, item in v.items()}
    if isinstance(v, (list, tuple)):
        return [plain(item) for item in v]
    if isinstance(v, float):
        return float(f"{v:.10g}") if np.isfinite(v) else str(v)
    return v.decode() if isinstance(v, bytes) else v


def _argument(v):
    if isinstance(v, List):
        return {"list": [None if item is None else _tensor(item) for item in v.items], "shape": v.shape}
    if isinstance(v, Ints):
        return {"ints": v}
    if isinstance(v, Tensors):
        return {"tensors": [_tensor(item) for item in v]}
    if isinstance(v, dict):
        return {"bundle": {name: _tensor(item) for name, item in v.items()}}
    if isinstance(v, str):
        return {"level": v}
    if isinstance(v, (int, float)):
        return {type(v).__name__: v}
    return {"tensor": _tensor(v)}


def _tensor(v):
    """Writes each distinct tensor once, and returns its number."""
    v = ak.Array(v)
    line = {"type": _type(v.type.content), "values": plain(v)}
    key = json.dumps(line)
    if key not in _tensors:
        _tensors[key] = len(_tensors)
        _lines.append(line)
    return _tensors[key]


def _type(t):
    if isinstance(t, ak.types.OptionType):
        return _type(t.content)
    if t.parameter("__array__") == "string":
        return {"dtype": "string"}
    if isinstance(t, ak.types.ListType):
        return {"var": _type(t.content)}
    if isinstance(t, ak.types.RegularType):
        return {"size": t.size, "of": _type(t.content)}
    if isinstance(t, ak.types.RecordType):
        return {"names": t.fields, "fields": [_type(field) for field in t.contents]}
    return {"dtype": t.primitive}


# The lengths of each level. All have empty sequences, and the second has no items at all.
FLAT, ONE, NONE, THREE = [], [[3, 0, 4, 1]], [[]], [[2, 0, 1], [2, 0, 3], [3, 0, 1, 2, 2]]
NESTINGS = [ONE, NONE, THREE]


def floats(n, r):
    """Distinct, and clear of whole numbers, so that finite differences cross no tie or step."""
    return np.array(r.sample(range(-200, 200), n), np.float64) / 100 + 0.003


def positive(n, r):
    return np.abs(floats(n, r)) + 0.1


def ints(n, r):
    return np.array([r.randrange(4) for _ in range(n)], np.int64)


def bools(n, r):
    return ints(n, r) > 1


def strings(n, r):
    words = ["", "a", "ab", "b", "é", "a shared prefix, and then x", "a shared prefix, and then y"]
    return ak.to_packed(ak.Array(words)[np.array([r.randrange(len(words)) for _ in range(n)], np.int64)])


def records(n, r):
    return ak.zip({"s": strings(n, r), "v": floats(n, r)})


def wide(n, r):
    return floats(n * 3, r).reshape(n, 3)


def tensor(nesting, rows=floats, seed=0):
    x = ak.Array(rows(sum(nesting[-1]) if nesting else 6, random.Random(seed)))
    for lengths in reversed(nesting):
        x = ak.Array(ak.contents.ListOffsetArray(ak.index.Index64(np.cumsum([0, *lengths])), x.layout))
    return x


def innermost(rows=floats):
    """Yields tensors of one level, of no items, and of three levels, each with its nesting."""
    for nesting in NESTINGS:
        yield tensor(nesting, rows), nesting


def levels(rows=floats, columns=True):
    """Yields a tensor, a level of it and that level as the peers' axis, for every kind of level."""
    for x, nesting in innermost(rows):
        for level in range(len(nesting)):
            yield x, level, level + 1
    yield tensor(FLAT, rows), WHOLE, 0
    yield tensor(ONE, rows), WHOLE, 0
    if columns:
        yield ak.unflatten(ak.to_regular(tensor([[3] * 4], rows)), [3, 0, 1]), COLUMNS, 2


def each(f, axis, *xs):
    """Applies f to the Python lists that lie along an axis."""
    xs = [plain(x) for x in xs]
    return f(*xs) if axis == 0 else [each(f, axis - 1, *items) for items in zip(*xs)]
