"""The three jobs of ../testdata/*.cells, done the way a user of Awkward or PyTorch would."""

import json
from collections import Counter

import awkward as ak
import numpy as np
import torch
from torch.nn.utils import rnn

from cases import plain


def muons(events):
    a, b = ak.unzip(ak.combinations(events.muons, 2))

    def four_vector(m):
        px, py, pz = m.pt * np.cos(m.phi), m.pt * np.sin(m.phi), m.pt * np.sinh(m.eta)
        return np.sqrt(px**2 + py**2 + pz**2 + m.mass**2), px, py, pz

    energy, px, py, pz = (p + q for p, q in zip(four_vector(a), four_vector(b)))
    return np.sqrt(energy**2 - px**2 - py**2 - pz**2)[a.charge != b.charge]


def gru(books, known=40, width=6, hidden=5):
    sentences = ak.flatten(books.sentences).tolist()
    counts = Counter(word for sentence in sentences for word in sentence)
    words = sorted(counts, key=lambda word: (-counts[word], word.encode()))[:known]
    number = {word: i for i, word in enumerate(words)}
    ids = [torch.tensor([number.get(word, known) for word in s]) for s in sorted(sentences, key=len, reverse=True) if len(s) > 1]

    embedding, cell, output = torch.nn.Embedding(known + 1, width), torch.nn.GRU(width, hidden), torch.nn.Linear(hidden, known + 1)
    parameters = dict(embedding=embedding.weight, wx=cell.weight_ih_l0, wh=cell.weight_hh_l0, bx=cell.bias_ih_l0, bh=cell.bias_hh_l0,
                      wo=output.weight, bo=output.bias)
    for k, p in enumerate(parameters.values()):
        p.data = 0.4 * torch.sin(torch.arange(p.numel(), dtype=torch.float64) * (k + 1.7)).reshape(p.shape)

    inputs, targets = rnn.pack_sequence([s[:-1] for s in ids]), rnn.pack_sequence([s[1:] for s in ids])
    states, _ = cell(rnn.PackedSequence(embedding(inputs.data), inputs.batch_sizes))
    loss = torch.nn.functional.cross_entropy(output(states.data), targets.data)
    loss.backward()
    return {"loss": loss.item(), "gradients": {name: p.grad for name, p in parameters.items()}}


def write(data, path):
    load = lambda name: ak.from_json(data / name, line_delimited=True)
    results = {
        "masses": muons(load("events.jsonl")),
        "peaks": ak.argmax(load("storms.jsonl").track.wind, axis=1),
        **gru(load("litbank.jsonl")),
    }
    path.write_text(json.dumps(plain(results), separators=(",", ":")) + "\n")
