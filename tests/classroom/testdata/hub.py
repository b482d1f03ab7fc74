"""A JupyterHub on loopback, and a client that reaches kernels through it as a browser does."""

import asyncio
import contextlib
import json
import os
import re
import secrets
import socket
import subprocess
import sys
import uuid

import psutil
from tornado.httpclient import AsyncHTTPClient, HTTPClientError, HTTPRequest
from tornado.websocket import websocket_connect

PATIENCE = 300  # seconds; only a failure takes that long

# What a test must change: it has no Unix accounts to sign in to, and keeps to its own folder and ports.
OVERRIDES = """
c.JupyterHub.bind_url = "http://127.0.0.1:{0}"
c.JupyterHub.hub_bind_url = "http://127.0.0.1:{1}"
c.ConfigurableHTTPProxy.api_url = "http://127.0.0.1:{2}"
c.JupyterHub.authenticator_class = "null"
c.JupyterHub.spawner_class = "simple"
c.SimpleLocalProcessSpawner.home_dir_template = {folder!r} + "/{{username}}"
c.Spawner.args.append("--allow-root")
c.Spawner.env_keep = ["PATH", "JUPYTER_PATH"]
c.Spawner.environment["TMPDIR"] = {folder!r} + "/tmp"
c.Spawner.http_timeout = c.Spawner.start_timeout = {patience}
c.JupyterHub.services = [{{"name": "teacher", "api_token": {token!r}}}]
c.JupyterHub.load_roles = [{{"name": "teacher", "services": ["teacher"], "scopes": ["admin:users", "admin:servers", "tokens"]}}]
"""


async def eventually(attempt):
    """Returns the first true result of a coroutine function."""
    async with asyncio.timeout(PATIENCE):
        while not (result := await attempt()):
            await asyncio.sleep(0.2)
    return result


def free_ports(count):
    with contextlib.ExitStack() as stack:
        return [stack.enter_context(socket.create_server(("127.0.0.1", 0))).getsockname()[1] for _ in range(count)]


class Client:
    def __init__(self, address, token):
        self.address, self.headers = address, {"Authorization": "token " + token}

    async def call(self, method, path, body=None):
        reply = await AsyncHTTPClient(max_clients=100).fetch(
            f"http://{self.address}{path}", method=method, headers=self.headers, request_timeout=PATIENCE,
            body=json.dumps(body or {}) if method == "POST" else None)
        return json.loads(reply.body or "null")


class Hub(Client):
    def __init__(self, manual, folder):
        ports, token = free_ports(3), secrets.token_hex(16)
        super().__init__(f"127.0.0.1:{ports[0]}", token)
        documented = re.search(r"```python\n(.*?)```", manual, re.DOTALL)[1]
        (folder / "jupyterhub_config.py").write_text(
            documented + OVERRIDES.format(*ports, folder=str(folder), token=token, patience=PATIENCE))
        path = os.path.dirname(sys.executable) + os.pathsep + os.environ["PATH"]
        (folder / "tmp").mkdir()
        environment = os.environ | {"PATH": path}
        self.process = psutil.Popen(["jupyterhub"], cwd=folder, env=environment, stdin=subprocess.DEVNULL, stdout=sys.stderr)

    def close(self):
        with contextlib.suppress(psutil.NoSuchProcess):
            for process in [self.process, *self.process.children(recursive=True)]:
                with contextlib.suppress(psutil.NoSuchProcess):
                    process.kill()
        self.process.wait()

    async def answers(self):
        assert self.process.poll() is None, "JupyterHub has exited"
        with contextlib.suppress(OSError, HTTPClientError):
            return await self.call("GET", "/hub/api/")

    async def enrol(self, name):
        """Starts a user's server, and returns a client with that user's own token."""
        user = f"/hub/api/users/{name}"
        await self.call("POST", user)
        await self.call("POST", user + "/server")

        async def ready():
            return (await self.call("GET", user))["servers"][""]["ready"]

        await eventually(ready)
        return Client(f"{self.address}/user/{name}", (await self.call("POST", user + "/tokens"))["token"])


class Kernel:
    @classmethod
    async def start(cls, student):
        self = cls()
        started = await student.call("POST", "/api/kernels", {"name": "tensorrepl"})
        self.session = uuid.uuid4().hex
        url = f"ws://{student.address}/api/kernels/{started['id']}/channels?session_id={self.session}"
        self.socket = await websocket_connect(
            HTTPRequest(url, headers=student.headers, connect_timeout=PATIENCE, request_timeout=PATIENCE))
        return self

    async def run(self, code):
        """Returns a cell's outputs, as a notebook would store them."""
        request = uuid.uuid4().hex
        await self.socket.write_message(json.dumps({
            "channel": "shell", "parent_header": {}, "metadata": {},
            "header": {"msg_id": request, "msg_type": "execute_request", "session": self.session, "username": "", "version": "5.3"},
            "content": {"code": code, "silent": False, "stop_on_error": False},
        }))
        outputs, awaited = [], {"execute_reply", "idle"}
        while awaited:
            message = json.loads(await asyncio.wait_for(self.socket.read_message(), PATIENCE))
            kind, content = message["header"]["msg_type"], message["content"]
            ours = message["parent_header"].get("msg_id") == request
            if kind in ("stream", "display_data", "execute_result", "error"):
                assert ours, f"output of another cell: {message}"
                outputs.append(content)
            elif ours:
                awaited.discard(content.get("execution_state", kind))
        return outputs
