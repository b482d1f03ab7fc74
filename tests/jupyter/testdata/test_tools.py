"""The programs that people run notebooks and consoles with."""

import os
import subprocess
import sys
import tempfile
import unittest
import venv
from pathlib import Path

import nbformat
import pexpect
from nbclient import NotebookClient
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from running import PATIENCE

TENSORREPL = os.environ["TENSORREPL"]


def notebook(*cells):
    kernel = {"name": "tensorrepl", "display_name": "Go (tensorrepl)", "language": "go"}
    return new_notebook(cells=list(cells), metadata={"kernelspec": kernel})


class Tools(unittest.TestCase):
    maxDiff = None

    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def run_program(self, *command, **options):
        done = subprocess.run(command, cwd=self.folder, capture_output=True, text=True, timeout=PATIENCE, **options)
        self.assertEqual(done.returncode, 0, done.stdout + done.stderr)
        return done.stdout + done.stderr

    def test_run_writes_what_nbclient_does(self):
        book = notebook(
            new_markdown_cell("# Title"),
            new_code_cell('fmt.Println("a <b> é")\n6 * 7'),
            new_code_cell('live := display.Live("first")'),
            new_code_cell(""),
            new_code_cell('fmt.Println("gone")\ndisplay.Clear(true)\nDisplay(display.JSON(map[string]any{"a": []int{1}}))'),
            new_code_cell('live.Update("second")\nDisplay(display.PNG([]byte{1, 2, 3}))'),
            new_code_cell("never", metadata={"tags": ["skip-execution"]}),
            new_code_cell("undefinedName", metadata={"tags": ["raises-exception"]}),
            new_code_cell('display.HTML("<p>\\none\\n</p>")'),
        )
        nbformat.write(book, self.folder / "in.ipynb")
        self.run_program(TENSORREPL, "run", "in.ipynb", "--output", "out.ipynb")
        ours = nbformat.read(self.folder / "out.ipynb", nbformat.NO_CONVERT)
        nbformat.validate(ours)
        theirs = NotebookClient(book, timeout=PATIENCE, record_timing=False).execute()
        self.assertEqual(theirs.cells[2].outputs[0].data["text/plain"].strip('"'), "second")
        self.assertEqual((self.folder / "out.ipynb").read_text(), nbformat.writes(theirs) + "\n")

    def test_papermill(self):
        # The translator goes into an environment of the test's own, which sees Jupyter's packages.
        venv.create(self.folder / "env", symlinks=True)
        scripts = self.folder / "env" / "bin"
        env = os.environ | {"PATH": f"{scripts}:{os.environ['PATH']}", "PYTHONPATH": os.pathsep.join(sys.path)}
        self.run_program(TENSORREPL, "install", "--sys-prefix", "--name", "taught", "--papermill", env=env)

        defaults = """
decay, rate := 0.9, 0.5 // per step
var (
	scale float32
	name = "a // b"
)
rows := [][]float32{
	{1},
}
const depth = 2
"""
        report = 'fmt.Printf("%T %v|%T %v|%s|%T %v|%v|%#v|%v", rate, rate, scale, scale, name, rows, rows, depth, extra, on)'
        nbformat.write(notebook(new_code_cell(defaults, metadata={"tags": ["parameters"]}), new_code_cell(report)), self.folder / "in.ipynb")
        log = self.run_program(
            scripts / "python", "-m", "papermill", "in.ipynb", "out.ipynb", "-k", "taught",
            "-p", "rate", "1", "-p", "scale", "2", "-p", "name", 'é "𝒳" \\', "-p", "depth", "3", "-p", "on", "True",
            "-y", "{rows: [[1, 2], []], extra: {a: [1, 2.5]}}",
            env=env,
        )  # fmt: skip
        self.assertNotIn("unknown parameter: rate", log)
        self.assertEqual(
            nbformat.read(self.folder / "out.ipynb", 4).cells[-1].outputs[0].text,
            'float64 1|float32 2|é "𝒳" \\|[][]float32 [[1 2] []]|3|map[string][]float64{"a":[]float64{1, 2.5}}|true',
        )

    def test_console(self):
        console = pexpect.spawn(
            sys.executable, ["-m", "jupyter_console", "--kernel=tensorrepl", "--no-confirm-exit"],
            env=os.environ | {"TERM": "xterm", "PROMPT_TOOLKIT_NO_CPR": "1"}, encoding="utf-8", timeout=PATIENCE,
        )  # fmt: skip
        self.addCleanup(console.close, force=True)
        console.expect_exact("ragged tensors")
        prompt = "\x1b[?2004h"  # each prompt turns bracketed paste on
        for typed, shown in [("fmt.Println(6*7000)\r", "42000"), ("nowhere\r", "undefined")]:
            console.expect_exact(prompt)
            console.send(typed)
            console.expect_exact(shown)
        console.expect_exact(prompt)
        console.sendeof()
        console.expect(pexpect.EOF)
        self.assertEqual(console.wait(), 0)
