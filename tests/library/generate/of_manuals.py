"""Paddle and Caffe2, which conda-forge lacks: the examples in their operators' documentation, with numbers
for letters, and for operators that have none, plain Python that follows the documented rule."""

import random

import awkward as ak
import numpy as np

from cases import *


def lod(rows, *lengths):
    x = ak.Array(np.array(rows))
    for level in reversed(lengths):
        x = ak.unflatten(x, level)
    return x


def paddle_examples():
    x = ak.Array([[1.0, 3.0], [2.0, 4.0, 6.0], [5.0, 1.0], []])
    case("sequence_pool(sum)", [4, 12, 6, 0], x=x)
    case("sequence_pool(average)", [2, 4, 3, 0], x=x)
    case("sequence_pool(sqrt)", [4 / 2**0.5, 12 / 3**0.5, 6 / 2**0.5, 0], x=x)
    case("sequence_pool(max)", [3, 6, 5, 0], x=x)
    nested = lod([1.0, 3.0, 2.0, 4.0, 6.0, 5.0, 1.0], [2, 0, 3], [1, 2, 1, 0, 3])
    case("sequence_pool(sum)", [[1, 5], [], [4, 0, 12]], x=nested)
    case("sequence_first_step", [[1, 3], [], [4, 0, 6]], x=nested)
    case("sequence_last_step", [[1, 2], [], [4, 0, 1]], x=nested)
    case("sequence_concat", [[1, 2, 3, 6, 7], [4, 5, 8, 9]], x=[[1, 2, 3], [4, 5]], y=[[6, 7], [8, 9]])
    context = [[[0, 0, 1, 1, 2, 2], [1, 1, 2, 2, 3, 3], [2, 2, 3, 3, 0, 0]], [[0, 0, 4, 4, 0, 0]]]
    case("sequence_conv", context, x=lod([[1.0, 1], [2, 2], [3, 3], [4, 4]], [3, 1]), start=-1, size=3, filter=np.eye(6))
    case("sequence_enumerate", [[[1, 2], [2, 3], [3, 0]], [[4, 5], [5, 0]]], x=[[1, 2, 3], [4, 5]], size=2, fill=0)
    case("sequence_erase", [[6], [1, 9], [6, 1, 0, 1]], x=[[2, 2, 6], [1, 3, 9], [6, 1, 0, 1]], tokens=[2, 3, 5])
    case("sequence_expand", [[1, 2], [1, 2], [3, 4], [3, 4]], x=[[1, 2], [3, 4]], y=lod(range(8), [2, 2], [3, 3, 1, 1]), level=0)
    case("sequence_expand", [1, 1, 3, 3, 3], x=[1, 2, 3], y=lod(range(5), [2, 0, 3]), level=-1)
    case("sequence_expand_as", [[1, 1, 1], [2, 2, 2], [3], [4]], x=[1, 2, 3, 4], y=lod(range(8), [3, 3, 1, 1]))
    case("sequence_mask", [[True, True, True, False], [True, False, False, False], [True, False, False, False], [False] * 4], lengths=[3, 1, 1, 0], length=4)
    case("sequence_pad", [[1, 2, 0, 0], [3, 4, 5, 0]], x=[[1, 2], [3, 4, 5]], length=4, fill=0)
    case("sequence_unpad", [[1, 2], [6, 7, 8], [11, 12, 13, 14]], x=np.arange(1.0, 16).reshape(3, 5), lengths=[2, 3, 4])
    case("sequence_reshape", [[[1, 2, 3, 4]], [[5, 6, 7, 8], [9, 10, 11, 12]]], x=lod(np.arange(1.0, 13).reshape(6, 2), [2, 4]), width=4)
    case("sequence_reverse", [[2, 1], [5, 4, 3]], x=[[1, 2], [3, 4, 5]])
    case("sequence_scatter", [[1.3, 1.3, 1.4, 1, 1, 1], [1, 1, 1.4, 1.3, 1.2, 1.1], [1, 1, 1.3, 1.2, 1.4, 1.1]], x=np.ones((3, 6)),
         indices=[[0, 1, 2], [5, 4, 3, 2, 1], [3, 2, 5, 4]], updates=[[0.3, 0.3, 0.4], [0.1, 0.2, 0.3, 0.4, 0.0], [0.2, 0.3, 0.1, 0.4]])
    case("sequence_slice", [[1, 2], [5]], x=[[1, 2, 3], [4, 5]], offset=[0, 1], length=[2, 1])
    case("sequence_softmax", [[0.30724832, 0.41474187, 0.2780098], [0.59868765, 0.40131235], [1]], x=[[0.7, 1, 0.6], [1.5, 1.1], [3.1]])


def paddle_rules():
    for x, nesting in innermost():
        depth, rows = len(nesting), ak.ravel(x).tolist()
        case("sequence_topk_avg_pooling", each(lambda row: sum(sorted(row)[-2:]) / 2, depth, x), x=x, k=2)
        case("lod_reset", [rows[:1], [], rows[1:]], x=x, offsets=[0, min(1, len(rows)), min(1, len(rows)), len(rows)])
        case("lod_append", each(lambda row: [[v] for v in row], depth, x), x=x, lengths=np.ones(len(rows), np.int64))
        under = lambda v: [item for part in v for item in under(part)] if isinstance(v, list) else [v]
        case("SequenceLastInstance", [(under(item) or [0])[-1] for item in x.tolist()], x=x)
        for level in range(depth):
            sequences = x
            for _ in range(level):
                sequences = ak.flatten(sequences)
            sequences = sequences.tolist()
            ranked = sorted(sequences, key=len, reverse=True)
            longest = max(map(len, sequences), default=0)
            case("max_sequence_len", longest, x=x, level=level)
            case("lod_tensor_to_array", [[row[t] for row in ranked if len(row) > t] for t in range(longest)], x=x, level=level)
            case("array_to_lod_tensor", x, x=x, level=level)
            if level == 0:
                case("lod_rank_table", sorted(range(len(x)), key=lambda i: -len(sequences[i])), x=x, level=level)
                case("reorder_lod_tensor_by_rank", ranked, x=x, by=x)
                case("reorder_lod_tensor_by_rank_grad", x, x=x[np.argsort(-ak.to_numpy(ak.num(x)), kind="stable")], by=x)
                memory, step = wide(len(x), random.Random(1)), np.array([row[1] for row in ranked if len(row) > 1 and depth == 1])
                case("shrink_rnn_memory", memory[: len(step)], memory=memory, step=step)
        for axis in range(depth + 1):
            mask = ak.local_index(x, axis) % 2 == 1
            case("split_lod_tensor", (x[mask], x[~mask]), x=x, mask=mask)
            case("merge_lod_tensor", x, mask=mask, yes=x[mask], no=x[~mask])
            case("IfElse", ak.where(mask, -x, abs(x)), mask=mask, x=x)


def beam_search():
    def step(beams, log_probs, width, end):
        candidates = []
        for parent, (beam, row) in enumerate(zip(beams, log_probs)):
            choices = [(end, 0)] if beam["token"] == end else enumerate(row)
            candidates += [{"token": token, "score": beam["score"] + p, "parent": parent} for token, p in choices]
        return sorted(candidates, key=lambda c: -c["score"])[:width]

    def decode(*steps):
        found = []
        for at, last in enumerate(steps[-1]):
            tokens = []
            for beams in reversed(steps):
                tokens, at = [beams[at]["token"], *tokens], beams[at]["parent"]
            found.append({"tokens": tokens[: tokens.index(0) + 1] if 0 in tokens else tokens, "score": last["score"]})
        return found

    for nesting in ([[1, 0, 1, 2]], NONE, [[2, 0], [1, 2], [1, 0, 1]]):
        depth, steps = len(nesting), Tensors()
        beams = ak.zip({"token": tensor(nesting, ints) * 0 - 1, "score": tensor(nesting) / 7})
        for t in range(4):
            log_probs = tensor(nesting, wide, seed=t) - 2
            chosen = each(lambda b, p: step(b, p, 2, 0), depth, beams, log_probs)
            case("beam_search", chosen, beams=beams, logProbs=log_probs, width=2, end=0)
            if not len(beams):
                beams = ak.with_field(beams, beams.token, "parent")
            else:
                beams = ak.Array(chosen)
                nesting = [*nesting[:-1], ak.ravel(ak.num(beams.token, depth)).tolist()]
            steps.append(beams)
        case("beam_search_decode", each(decode, depth, *steps), steps=steps, end=0)


def caffe2_examples():
    rows = np.array([[1.0, 1.2], [2.3, 3.4], [4.5, 5.7], [6.8, 7.9]])
    case("LengthsTile", rows[[1, 2, 2, 2, 3, 3]], x=rows, lengths=[0, 1, 3, 2])
    blank = [-1, -1]
    case("LengthsPad", [[blank, blank], [rows[1], blank], [rows[2], blank], [rows[3], blank]], x=lod(rows[1:], [0, 1, 1, 1]), length=2, fill=-1.0)
    case("GatherRanges", [[1, 3, 4], [5, 6]], x=[1, 2, 3, 4, 5, 6], starts=[[0, 2], [4, 5]], lengths=[[1, 2], [1, 1]])
    case("BooleanUnmask", [1, 2, 3, 4, 5], masks=np.array([[1, 0, 1, 0, 0], [0, 1, 0, 0, 0], [0, 0, 0, 1, 1]], bool), values=[[1.0, 3.0], [2.0], [4.0, 5.0]])
    case("BooleanUnmask", [1, 2], masks=np.array([[1, 0], [1, 1]], bool), values=[[1.0], [2.0]])


def caffe2_rules():
    table = wide(4, random.Random(1))
    for nesting in (ONE, NONE):
        x, ids, weights = tensor(nesting), tensor(nesting, ints), tensor(nesting, seed=1)
        rows, lengths, n = x.tolist(), ak.num(x).tolist(), len(x)
        pooled = lambda f, *xs: each(lambda *v: f(*v) if v[0] else 0, 1, *xs)
        bag = lambda f, *xs: each(lambda i, *v: f(table[i], *v) if i else [0, 0, 0], 1, ids, *xs)
        case("LengthsSum", pooled(sum, x), x=x)
        case("LengthsMean", pooled(np.mean, x), x=x)
        case("LengthsMax", pooled(max, x), x=x)
        case("LengthsWeightedSum", pooled(np.dot, x, weights), x=x, weights=weights)
        case("LengthsTopK", [(sorted(row, reverse=True) + [0, 0])[:2] for row in rows], x=x, k=2)
        case("LengthsTopK(indices)", [(np.argsort(row)[::-1].tolist() + [-1, -1])[:2] for row in rows], x=x, k=2)
        case("LengthsToRanges", [{"start": sum(lengths[:i]), "length": lengths[i]} for i in range(n)], x=x)
        case("LengthsToSegmentIds", np.repeat(range(n), lengths), x=x)
        case("LengthsRangeFill", [list(range(length)) for length in lengths], lengths=ak.num(x))
        case("SparseLengthsSum", bag(lambda v: v.sum(0)), table=table, ids=ids)
        case("SparseLengthsMean", bag(lambda v: v.mean(0)), table=table, ids=ids)
        case("SparseLengthsWeightedSum", bag(lambda v, w: np.dot(w, v), weights), table=table, ids=ids, weights=weights)
        values, segments = ak.flatten(x), ak.flatten(ids)
        parts = lambda keys: [[v for v, k in zip(values, keys) if k == part] for part in range(5)]
        for prefix, keys in (("Sorted", ak.sort(segments)), ("Unsorted", segments)):
            case(prefix + "SegmentSum", [sum(part) for part in parts(keys)], x=values, ids=keys, n=5)
            case(prefix + "SegmentMean", [np.mean(part or 0) for part in parts(keys)], x=values, ids=keys, n=5)
        padded = np.array([row + [0] * (max(lengths) - len(row)) for row in rows]).reshape(n, max(lengths, default=0))
        case("PackSegments", padded, x=x, fill=0.0)
        case("UnpackSegments", x, x=padded, lengths=ak.num(x))
        case("BooleanMask", [v for v in values if v > 0], x=values, mask=values > 0)
        others = tensor(nesting, ints, seed=1)
        case("MergeIdLists", each(lambda a, b: sorted({*a, *b}), 1, ids, others), x=ids, y=others)


def record():
    paddle_examples()
    paddle_rules()
    beam_search()
    caffe2_examples()
    caffe2_rules()
