"""Results of Awkward, with NumPy's functions on its arrays, and of PyArrow."""

import random

import awkward as ak
import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from cases import *


def along(axis, index):
    return (slice(None),) * axis + (index,)


def rows_under(x, axis):
    """Joins the levels below an axis, which our reductions reach through."""
    while x.ndim > axis + 1:
        x = ak.flatten(x, axis=axis + 1)
    return x


def structure():
    for rows in (floats, records):
        for x, level, axis in levels(rows, columns=rows is floats):
            case("ak.num", ak.num(x, axis), x=x, level=level)
            case("ak.local_index", ak.local_index(x, axis), x=x, level=level)
            case("x[:, :k]", x[along(axis, slice(2))], x=x, level=level, k=2)
            case("x[:, start:end]", x[along(axis, slice(-3, -1))], x=x, level=level, start=-3, end=-1)
            case("x[:, ::step]", x[along(axis, slice(None, None, -2))], x=x, level=level, step=-2)
            y = x[along(axis, slice(None, None, 2))]
            case("ak.concatenate", ak.concatenate([x, y], axis), x=x, y=y, level=level)
            pairs = ak.combinations(x, 2, axis=axis, fields=["a", "b"])
            case("ak.combinations", pairs, x=x, level=level)
            if rows is floats:
                case("ak.combinations(n=3)", ak.combinations(x, 3, axis=axis, fields=["a", "b", "c"]), x=x, level=level)
                case("ak.cartesian", ak.cartesian({"a": x, "b": y}, axis), x=x, y=y, level=level)
                case("ak.argcombinations", ak.argcombinations(x, 2, axis=axis, fields=["a", "b"]), x=x, level=level)
    x, lengths = tensor([[2, 1], [3, 2, 1]]), ak.Array([[[1, 2], [2]], [[1]]])
    case("ak.unflatten", ak.unflatten(x, ak.ravel(lengths), axis=2), x=x, lengths=lengths)
    for x, nesting in innermost(records):
        for level in range(len(nesting)):
            flat, lengths = ak.flatten(x, level + 1), ak.num(x, level + 1)
            case("ak.flatten", flat, x=x, level=level)
            if level == 0:  # deeper, flat counts do not say whose the empty sequences are
                case("ak.unflatten", ak.unflatten(flat, ak.ravel(lengths), axis=level), x=flat, lengths=lengths)
            mask = ak.local_index(x, level + 1) % 2 == 0
            case("x[mask]", x[mask], x=x, mask=mask)
            case("ak.mask", ak.mask(x, mask), x=x, mask=mask)
            holed = ak.mask(x, mask)
            case("ak.is_none", ak.is_none(holed, level + 1), x=holed, level=level)
            case("ak.drop_none", ak.drop_none(holed), x=holed)
        case("ak.firsts", ak.firsts(x.v, -1), x=x.v)
        case("ak.unzip", ak.unzip(x)[1], x=x)
        per_item = np.arange(len(x))
        case("ak.zip", ak.zip({"a": x.v, "b": per_item}), a=x.v, b=per_item)
        case("ak.with_field", ak.with_field(x, x.v * 2, "name"), x=x, value=x.v * 2)
        case("ak.with_field", ak.with_field(x, per_item, "name"), x=x, value=per_item)
        case("ak.zeros_like", ak.zeros_like(x.v), x=x.v)
        case("ak.values_astype", ak.values_astype(x.v, np.int32), x=x.v)
        case("ak.pad_none", ak.pad_none(x.v, 2, -1, clip=True), x=x.v, length=2)
        holed = ak.mask(x.v, x.v > 0)
        case("ak.fill_none", ak.fill_none(holed, 9.0), x=holed, fill=9.0)
        case("ak.count", ak.count(holed, -1), x=holed)
        sums = ak.sum(x.v, -1)
        case("ak.broadcast_arrays", ak.broadcast_arrays(sums, x.v)[0], x=sums, like=x.v)


def searching():
    for x, level, axis in levels():
        under = rows_under(x, axis)
        for name in ("sum", "max", "min", "argmax", "argmin"):
            case("ak." + name, getattr(ak, name)(under, axis=-1), x=x, level=level)
        case("ak.mean", ak.mean(under, axis=-1, mask_identity=True), x=x, level=level)
        case("ak.any", ak.any(under > 0, axis=-1), x=x > 0, level=level)
        case("ak.all", ak.all(under > -1, axis=-1), x=x > -1, level=level)
        case("np.cumsum", each(np.cumsum, axis, under), x=under, level=level)
    for rows in (floats, ints, strings):
        for x, nesting in innermost(rows):
            axis = len(nesting)
            if rows is not strings:  # Awkward cannot sort strings inside empty lists
                case("ak.sort", ak.sort(x, axis), x=x, level=-1)
                case("ak.argsort", ak.argsort(x, axis, ascending=False, stable=True), x=x, level=-1)
            case("ak.run_lengths", ak.run_lengths(x), x=x, level=-1)
            case("np.unique", each(np.unique, axis, x), x=x, level=-1)
    special = ak.Array([[1.0, np.nan, -np.inf, np.nan, 2.0]])
    case("np.unique", [np.unique(special[0].to_numpy())], x=special, level=0)
    case("np.argmax", [np.argmax(special[0].to_numpy())], x=special, level=0)
    for x, nesting in innermost(records):
        keys = tensor(nesting, ints)
        order = ak.argsort(keys, -1, stable=True)
        case("x[ak.argsort(keys)]", x[order], x=x, keys=keys)
        case("x[indices]", x[order[..., :2]], x=x, indices=order[..., :2], level=-1)
        case("ak.softmax", ak.softmax(x.v, axis=-1), x=x.v)
    x = tensor([[2, 3]])
    case("x[:, i]", x[:, 1], x=x, level=0, i=1)


def arithmetic():
    binary = "add subtract multiply divide fmod power arctan2 maximum minimum equal not_equal less less_equal greater greater_equal"
    for nesting in NESTINGS:
        x, y = tensor(nesting, positive), tensor(nesting, positive, seed=1)
        per_item = positive(len(x), random.Random(2))
        for name in binary.split():
            for a, b in ((x, y), (per_item, x), (x, 1.5)):
                case("np." + name, getattr(np, name)(a, b), a=a, b=b)
        signed = tensor(nesting)
        for name in "negative abs floor exp sin cos sinh cosh tanh".split():
            case("np." + name, getattr(np, name)(signed), x=signed)
        for name in ("log", "sqrt"):
            case("np." + name, getattr(np, name)(x), x=x)
        case("np.clip", each(lambda row: np.clip(row, -1, 1), len(nesting), signed), x=signed, low=-1.0, high=1.0)
        p, q = signed > 0, per_item > 1
        for name in ("logical_and", "logical_or", "logical_xor"):
            case("np." + name, getattr(np, name)(p, q), a=p, b=q)
        case("np.logical_not", np.logical_not(p), x=p)
        for mask, yes, no in ((p, x, y), (p, 0.5, y), (q, x, 0.5), (p, per_item, y)):
            case("ak.where", ak.where(ak.broadcast_arrays(mask, x)[0], yes, no), mask=mask, yes=yes, no=no)
        a, b = tensor(nesting, strings), tensor(nesting, strings, seed=1)
        case("np.equal", a == b, a=a, b=b)
    x, weights = tensor(ONE, wide), tensor(ONE, seed=1)
    case("np.multiply", x * weights[..., None], a=x, b=weights)
    column = floats(4, random.Random(1)).reshape(4, 1)
    case("np.subtract", column - wide(4, random.Random(0)), a=column, b=wide(4, random.Random(0)))
    case("np.isnan", np.isnan([1.0, np.nan]), x=[1.0, np.nan])
    case("np.sum", np.sum(ak.to_numpy(ak.ravel(x))), x=x)
    case("np.zeros", np.zeros((2, 3)), rows=2, columns=3)
    case("np.arange", np.arange(7, -2, -3), start=7, end=-2, step=-3)


def arrow():
    for x, nesting in innermost(strings):
        words, depth = ak.Array(["b", "a", "b", ""]), len(nesting)
        look_up = lambda f: each(lambda row: f(pa.array(row, pa.string()), pa.array(words.tolist())), depth, x)
        case("pc.index_in", look_up(pc.index_in), words=words, x=x)
        case("pc.is_in", look_up(pc.is_in), words=words, x=x)
        other = tensor(nesting, strings, seed=1)
        case("pc.less", each(lambda a, b: pc.less(pa.array(a, pa.string()), pa.array(b, pa.string())), depth, x, other), a=x, b=other)

        def grouped(keys, values):
            table = pa.table({"k": pa.array(keys, pa.string()), "v": pa.array(values, pa.float64())})
            return [v for _, v in sorted(zip(*plain(table.group_by("k", use_threads=False).aggregate([("v", "list")]).select(["k", "v_list"]).columns)))]

        case("Table.group_by", each(grouped, depth, x, tensor(nesting)), x=tensor(nesting), keys=x)
        order = lambda row: pc.sort_indices(pa.array(row, pa.string()))
        case("pc.sort_indices", each(order, depth, x), x=x, level=-1)
    x = tensor(FLAT, records)
    case("Table.sort_by", pa.Table.from_pylist(x.tolist()).sort_by([("s", "ascending"), ("v", "ascending")]), x=x)


def record():
    structure()
    searching()
    arithmetic()
    arrow()
