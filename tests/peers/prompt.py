"""Drives a tensorrepl through a pipe, as a user's cells would."""

import json
import subprocess
from pathlib import Path

import numpy as np

PRELUDE = """
import ("bytes"; "encoding/binary"; "os"; "time")
func read(path string, into any) {
	data, err := os.ReadFile(path)
	if err == nil { err = binary.Read(bytes.NewReader(data), binary.NativeEndian, into) }
	if err != nil { panic(err) }
}
func write(path string, x *ragged.Tensor) {
	data, err := binary.Append(nil, binary.NativeEndian, x.Data())
	if err == nil { err = os.WriteFile(path, data, 0o600) }
	if err != nil { panic(err) }
}
func double(x *ragged.Tensor) *ragged.Tensor { return ops.Mul(x, 2) }
func shift(x *ragged.Tensor) *ragged.Tensor { return ops.Add(x, 100) }
"""


class Prompt:
    def __init__(self, binary, folder):
        self.file = Path(folder, "values")
        self.process = subprocess.Popen([binary], stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)
        self.run(PRELUDE)

    def close(self):
        self.process.communicate()

    def run(self, code, lines=0):
        """Runs code that should print the given number of lines, and returns them."""
        self.process.stdin.write(f'{code}\nfmt.Println("ready")\n')
        self.process.stdin.flush()
        printed = []
        for line in self.process.stdout:
            if line == "ready\n":
                if len(printed) == lines:
                    return printed
                break
            printed.append(line)
        raise RuntimeError(f"{code}\n{''.join(printed)}")

    def load(self, workload):
        for name, array in vars(workload).items():
            array.tofile(self.file)
            shape = ", ".join(map(str, array.shape))
            self.run(
                f"raw := make([]{array.dtype}, {array.size}); read({json.dumps(str(self.file))}, raw); "
                f"{name} := ragged.Dense(raw, {shape}); raw = nil"
            )
        self.run("x := ragged.FromOffsets(values, offsets); list := ops.ListFromTensor(stacked)")

    def values(self, expression):
        self.run(f"write({json.dumps(str(self.file))}, {expression})")
        return np.fromfile(self.file, np.float32)

    def seconds(self, expression, calls):
        loop = f"{{ start := time.Now(); for range {calls} {{ {expression} }}; fmt.Println(time.Since(start).Seconds()) }}"
        return float(self.run(loop, lines=1)[0])
