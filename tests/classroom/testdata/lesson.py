"""Runs the tour in 30 kernels at once. The arguments are the checkout and the number of students."""

import asyncio
import contextlib
import json
import stat
import sys
import tempfile
import time
from pathlib import Path

from hub import Hub, Kernel, eventually

KERNELS = 30
IDLE_MIB = 40
SETTLING = 3  # seconds, after which an idle kernel has returned its memory

HEAVY = """import "strings"
for range 10 {
	_ = ops.PadTo(x, 2_000_000, 0)
	display.Display(display.HTML(strings.Repeat("x", 3<<20)))
}"""

checkout, students = Path(sys.argv[1]), int(sys.argv[2])
tour = [c for c in json.loads((checkout / "notebooks/01-tour.ipynb").read_text())["cells"] if c["cell_type"] == "code"]


def text(outputs):
    return ["".join(o.get("text") or o.get("evalue") or o["data"]["text/plain"]) for o in outputs]


async def take_tour(kernel, seat):
    """The tour is the same for everybody, so the seat's number is shown between its cells."""
    for i, cell in enumerate(tour):
        got = await kernel.run("".join(cell["source"]))
        # Messages name their cell by its count.
        want = [t.replace(f"cell {cell['execution_count']}:", f"cell {2 * i + 1}:") for t in text(cell["outputs"])]
        assert text(got) == want, f"seat {seat}, cell {i + 1}: got {text(got)}, want {want}"
        code = f"seat := {seat}\n" if i == 0 else ""
        got = await kernel.run(code + f'fmt.Println("seat", seat, "step", {i})')
        assert text(got) == [f"seat {seat} step {i}\n"], f"seat {seat} saw {got}"


def kernel_processes(hub):
    fronts = [p for p in hub.process.children(recursive=True) if p.cmdline()[1:2] == ["kernel"]]
    assert len(fronts) == KERNELS, fronts
    return [[front, *front.children(recursive=True)] for front in fronts]


async def check_idle_memory(hub, when):
    for _ in range(10):  # a busy machine settles later
        await asyncio.sleep(SETTLING)
        sizes = [sum(p.memory_full_info().pss for p in family) / 2**20 for family in kernel_processes(hub)]
        if max(sizes) < IDLE_MIB:
            break
    print(f"idle {when}: {sum(sizes) / KERNELS:.1f} MiB a kernel, at most {max(sizes):.1f}")
    assert max(sizes) < IDLE_MIB, sizes


def check_privacy(hub, folder):
    for family in kernel_processes(hub):
        assert not [c for p in family for c in p.net_connections("inet")], "a kernel has a TCP port"
    modes = [path.stat().st_mode for path in folder.rglob("*") if path.is_socket()]
    assert [stat.S_IMODE(mode) for mode in modes] == [0o600] * 5 * KERNELS, modes
    temporary = [path.name for path in (folder / "tmp").iterdir()]
    assert temporary in ([], ["node-compile-cache"]), temporary  # JupyterLab leaves that one


async def main(hub, folder):
    await eventually(hub.answers)
    enrolled = await asyncio.gather(*[hub.enrol(f"s{i}") for i in range(students)])
    kernels = await asyncio.gather(*[Kernel.start(enrolled[seat % students]) for seat in range(KERNELS)])
    await check_idle_memory(hub, "before the tour")
    start = time.monotonic()
    await asyncio.gather(*[take_tour(kernel, seat) for seat, kernel in enumerate(kernels)])
    print(f"{KERNELS} tours at once, by {students} students: {time.monotonic() - start:.1f} s")
    await check_idle_memory(hub, "after the tour")
    assert len(await kernels[0].run(HEAVY)) == 10
    await check_idle_memory(hub, "after one kernel's heavy cell")
    check_privacy(hub, folder)


with tempfile.TemporaryDirectory(prefix="hub") as name:  # short, for the sake of sockets' paths
    with contextlib.closing(Hub((checkout / "docs/classroom.md").read_text(), Path(name))) as running:
        asyncio.run(main(running, Path(name)))
