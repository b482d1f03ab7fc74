"""PyTorch's methods work on values and offsets, which is quicker than its nested tensors."""

import copy
import functools

import numpy as np
import torch
import torch.nn.functional as F

import agreement
import with_numpy

VERSION = torch.__version__
SUM, MEAN, MAX = range(3)


class Ragged(with_numpy.Sequences):
    rows = functools.cached_property(lambda self: torch.arange(len(self.values)))
    ids = functools.cached_property(lambda self: torch.repeat_interleave(self.lengths))
    matrix = property(lambda self: self.values if self.values.ndim == 2 else self.values[:, None])

    def spread(self, each):
        return each.index_select(0, self.ids)

    def zeros(self):
        return self.values.new_zeros(len(self), *self.values.shape[1:])

    def spans(self, starts, lengths):
        offsets = offsets_of(lengths)
        shifts = (starts - offsets[:-1]).repeat_interleave(lengths)
        return Ragged(self.values.index_select(0, shifts + self.rows[: len(shifts)]), offsets)

    def take(self, indices):
        return self.spans(self.offsets.index_select(0, indices), self.lengths.index_select(0, indices))

    def keep(self, mask):
        return Ragged(self.values.index_select(0, mask.nonzero()[:, 0]), offsets_of(mask).index_select(0, self.offsets))


def convert(array):
    if not agreement.is_level(array):
        return torch.from_numpy(agreement.dense(array)).clone()
    x = Ragged(torch.from_numpy(agreement.dense(array.values)).clone(), torch.from_numpy(np.array(array.offsets, np.int64)))
    x.rows, x.ids, x.starts, x.ends
    return x


def plain(result):
    if isinstance(result, Ragged):
        return plain(result.values), result.offsets.numpy()
    return (torch.cat(result) if isinstance(result, list) else result).detach().numpy()


def values_of(x):
    return values_of(x[0]) if isinstance(x, tuple) else x.values if isinstance(x, Ragged) else x


def gradient(f, x, cotangent):
    x = copy.copy(x)
    x.values = x.values.detach().requires_grad_()
    result = values_of(f(x))
    return torch.autograd.grad(result, x.values, values_of(cotangent).view_as(result))


def offsets_of(lengths):
    offsets = torch.zeros(len(lengths) + 1, dtype=torch.int64)
    torch.cumsum(lengths, 0, out=offsets[1:])
    return offsets


def ranked(x):
    return torch.from_numpy(with_numpy.longest_first(x.offsets.numpy()))


def across(each, rows):
    return each if rows.ndim == 1 else each[:, None].expand_as(rows)


def bag(x, mode):
    return torch.embedding_bag(x.matrix, x.rows, x.offsets, False, mode, False, None, True)


def cond(mask, x):
    rows = x.spread(mask)
    yes, no, out = rows.nonzero()[:, 0], (~rows).nonzero()[:, 0], torch.empty_like(x.values)
    return out.index_copy_(0, yes, x.values.index_select(0, yes) * 2).index_copy_(0, no, x.values.index_select(0, no) + 100)


def pad(x):
    longest = int(x.lengths.max())
    places = x.rows + x.spread(torch.arange(0, len(x) * longest, longest) - x.starts)
    return x.values.new_zeros(len(x) * longest, *x.values.shape[1:]).index_copy_(0, places, x.values)


def join_within(a, b):
    out = a.values.new_empty(len(a.values) + len(b.values), *a.values.shape[1:])
    out.index_copy_(0, a.rows + a.spread(b.starts), a.values).index_copy_(0, b.rows + b.spread(a.ends), b.values)
    return Ragged(out, a.offsets + b.offsets)


def cumsum(x):
    totals = x.values.cumsum(0, dtype=torch.float64 if x.values.is_floating_point() else torch.int64)
    before = torch.cat([totals.new_zeros(1, *totals.shape[1:]), totals]).index_select(0, x.starts)
    return (totals - x.spread(before)).to(x.values.dtype)


def softmax(x):
    weights = (x.values - x.spread(torch.segment_reduce(x.values.detach(), "max", offsets=x.offsets))).exp()
    return weights / x.spread(torch.segment_reduce(weights, "sum", offsets=x.offsets))


def steps(offsets):
    order = with_numpy.longest_first(offsets.numpy())
    return *map(torch.from_numpy, with_numpy.steps(offsets.numpy(), order)), order


def pack(x):
    sources, sizes, order = steps(x.offsets)
    return x.values.index_select(0, sources), sizes, order, with_numpy.inverse(order)


def scan(x):
    sources, sizes, _ = steps(x.offsets)
    state, states = x.zeros(), []
    for entries in x.values.index_select(0, sources).split(sizes.tolist()):
        states.append(state := state[: len(entries)] * 0.5 + entries)
    return torch.empty_like(x.values).index_copy_(0, sources, torch.cat(states))


class Square(torch.autograd.Function):
    @staticmethod
    def forward(context, x):
        context.save_for_backward(x)
        return x * x

    @staticmethod
    def backward(context, dy):
        return context.saved_tensors[0] * dy * 2


def train(model, batch):
    """Takes a step with the kernel behind torch.nn.GRU on a PackedSequence."""
    wh, wx, bh, bx, wo, bo, embedding = model
    inputs = batch.spans(batch.starts, batch.lengths - 1)
    targets = batch.spans(batch.starts + 1, batch.lengths - 1)
    sources, sizes, _ = steps(inputs.offsets)
    words = F.embedding(inputs.values[sources], embedding)
    states, _ = torch.gru(words, sizes, torch.zeros(1, len(batch), wh.shape[1]), [wx, wh, bx, bh], True, 1, 0.0, True, False)
    gradients = torch.autograd.grad(F.cross_entropy(F.linear(states, wo, bo), targets.values[sources]), model)
    with torch.no_grad():
        return torch._foreach_add(model, gradients, alpha=-100)
