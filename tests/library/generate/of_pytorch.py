"""Results of PyTorch."""

import random

import awkward as ak
import numpy as np
import torch
import torch.nn.functional as F
from torch.nn.utils import rnn

from cases import *


def dense(x):
    return torch.tensor(ak.to_numpy(x))


def offsets(x):
    return torch.tensor(np.cumsum([0, *ak.num(x).tolist()]))


def sequences():
    x = tensor([[2, 4, 1, 3]], wide)
    packed = rnn.pack_sequence([dense(row) for row in x], enforce_sorted=False)
    bundle = {name: value.numpy() for name, value in packed._asdict().items()}
    case("pack_sequence", packed._asdict(), x=x)
    case("unpack_sequence", rnn.unpack_sequence(packed), packed=bundle)
    padded, lengths = rnn.pad_packed_sequence(packed, batch_first=True)
    case("pad_packed_sequence", padded, packed=bundle)
    repacked = rnn.pack_padded_sequence(padded, lengths, batch_first=True, enforce_sorted=False)
    case("pack_padded_sequence", repacked._asdict(), x=padded.numpy(), lengths=lengths.numpy())
    case("pad_sequence", rnn.pad_sequence([dense(row) for row in x], True, 7.0), x=x, fill=7.0)

    cell = torch.nn.RNN(3, 3, bias=False).double()
    w, u, h0 = (wide(n, random.Random(n + k)) for k, n in enumerate((3, 3, 4)))
    cell.weight_ih_l0.data, cell.weight_hh_l0.data = torch.tensor(w.T), torch.tensor(u.T)
    states, final = cell(packed, torch.tensor(h0)[None])
    case("nn.RNN", (rnn.unpack_sequence(states), final[0]), x=x, h0=h0, w=w, u=u)

    for nesting in (ONE, NONE):
        x = tensor(nesting, wide)
        case("cu_seqlens", torch.nested.nested_tensor_from_jagged(dense(ak.flatten(x)), offsets(x)).offsets().int(), x=x)
    ids, weights, table = tensor(ONE, ints), tensor(ONE), wide(4, random.Random(1))
    bag = lambda mode, **more: F.embedding_bag(dense(ak.flatten(ids)), torch.tensor(table), offsets(ids)[:-1], mode=mode, **more)
    for mode in ("sum", "mean", "max"):
        case(f"F.embedding_bag({mode})", bag(mode), table=table, ids=ids)
    case("F.embedding_bag(per_sample_weights)", bag("sum", per_sample_weights=dense(ak.flatten(weights))), table=table, ids=ids, weights=weights)
    x = tensor(ONE, wide)
    case("torch.segment_reduce", torch.segment_reduce(dense(ak.flatten(x)), "sum", offsets=offsets(x)), x=x)


def layers():
    w, bias = wide(2, random.Random(1)), floats(2, random.Random(2))
    for x, nesting in innermost(wide):
        depth = len(nesting)
        rows = lambda f: each(lambda row: f(torch.tensor(row, dtype=torch.float64).reshape(-1, 3)), depth, x)
        case("F.linear", rows(lambda v: F.linear(v, torch.tensor(w), torch.tensor(bias))), x=x, weight=w, bias=bias)
        case("torch.matmul", rows(lambda v: v @ torch.tensor(w.T)), a=x, b=w.T.copy())
        case("torch.matmul", rows(lambda v: v @ torch.tensor(w[0])), a=x, b=w[0])
        case("torch.sigmoid", rows(torch.sigmoid), x=x)
        case("torch.relu", rows(torch.relu), x=x)
        case("F.log_softmax", rows(lambda v: F.log_softmax(v, 1)), x=x, level=COLUMNS)
        case("F.log_softmax", rows(lambda v: F.log_softmax(v, 0)), x=x, level=-1)
        case("torch.cumsum", rows(lambda v: v.cumsum(0)), x=x, level=-1)
        case("torch.argmax", rows(lambda v: v.argmax(0) if len(v) else None), x=x, level=-1)
        case("torch.reshape", rows(lambda v: v.reshape(-1)), x=x, shape=Ints([]))
        case("torch.reshape", rows(lambda v: v.reshape(len(v), 1, 3)), x=x, shape=Ints([1, -1]))
        kernel = floats(18, random.Random(3)).reshape(9, 2)
        filters = torch.tensor(kernel).reshape(3, 3, 2).permute(2, 1, 0)
        case("F.conv1d", rows(lambda v: F.conv1d(v.T, filters, padding=1).T if len(v) else []), x=x, kernel=kernel)
        targets = tensor(nesting, ints) % 3
        loss = lambda v, t: F.cross_entropy(torch.tensor(v, dtype=torch.float64), torch.tensor(t), reduction="none") if t else []
        case("F.cross_entropy", each(loss, depth, x, targets), logits=x, targets=targets)
        ids, table = tensor(nesting, ints), wide(4, random.Random(1))
        case("F.embedding", each(lambda row: F.embedding(torch.tensor(row, dtype=torch.int64), torch.tensor(table)), depth, ids), table=table, ids=ids)
    cube = floats(12, random.Random(0)).reshape(2, 2, 3)
    for x in (cube, cube[0], cube[:0]):
        case("torch.transpose", torch.tensor(x).transpose(-2, -1), x=x)


def indexing():
    def moved(f, axis, *xs):
        """Has PyTorch move the positions of entries, which may be ragged, and looks them up."""
        def move(entries, *more):
            look_up = lambda v: [look_up(item) for item in v] if isinstance(v, list) else entries[v]
            return look_up(plain(f(torch.arange(len(entries)), *(torch.tensor(m, dtype=torch.int64) for m in more))))
        return each(move, axis, *xs)

    for x, level, axis in levels():
        case("torch.repeat_interleave", moved(lambda v: v.repeat_interleave(2), axis, x), x=x, level=level, times=2)
        case("torch.split", moved(lambda v: v.split(2) if len(v) else [], axis, x), x=x, level=level, size=2)
        case("torch.flip", moved(lambda v: v.flip(0), axis, x), x=x, level=level)
        if level != COLUMNS:
            times = ak.local_index(x, axis) % 3
            case("torch.repeat_interleave", moved(torch.repeat_interleave, axis, x, times), x=x, level=level, times=times)
    for x, nesting in innermost():
        indices, updates = ak.local_index(x) // 2, tensor(nesting, seed=1)
        for name in ("scatter", "scatter_add"):
            into = lambda v, i, u: getattr(torch, name)(torch.tensor(v, dtype=torch.float64), 0, torch.tensor(i, dtype=torch.int64), torch.tensor(u, dtype=torch.float64))
            case("torch." + name, each(into, len(nesting), x, indices, updates), x=x, level=-1, indices=indices, updates=updates)
    x, indices, updates = wide(3, random.Random(0)), np.array([2, 0]), wide(2, random.Random(1))
    within = np.array([[2, 2], [0, 1], [1, 0]])
    case("torch.gather", torch.tensor(x).gather(1, torch.tensor(within)), x=x, level=COLUMNS, indices=within)
    case("torch.index_select", torch.tensor(x).index_select(0, torch.tensor(indices)), x=x, indices=indices)
    for name in ("index_copy", "index_add"):
        case("torch." + name, getattr(torch, name)(torch.tensor(x), 0, torch.tensor(indices), torch.tensor(updates)), x=x, indices=indices, updates=updates)


def record():
    sequences()
    layers()
    indexing()
