"""Runs the JSON list of cells on stdin in one kernel, and prints what each showed."""

import json
import sys

from jupyter_client.manager import run_kernel


def run(client, code):
    result = {"Text": "", "Bundles": [], "Error": ""}

    def collect(message):
        content = message["content"]
        result["Text"] += content.get("text", "")
        result["Error"] += content.get("evalue", "")
        if "data" in content:
            result["Bundles"].append(content["data"])
            result["Text"] += content["data"].get("text/plain", "") + "\n"

    client.execute_interactive(code, output_hook=collect, allow_stdin=False, timeout=120)
    return result


with run_kernel(kernel_name="tensorrepl") as kernel:
    json.dump([run(kernel, code) for code in json.load(sys.stdin.buffer)], sys.stdout)
