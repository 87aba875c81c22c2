import hashlib
import os
import signal
import subprocess
import tempfile
import time

import requests

from support.paths import WEIR
from support.store import NO_GIT_CONFIG


class Server:
    """`weir serve ARGS` on a free port of loopback. Use it in a `with`, which stops it."""

    def __init__(self, *args, env=None, port=0, **popen):
        self._log = tempfile.TemporaryFile("a+")  # noqa: SIM115
        self.process = subprocess.Popen(
            [WEIR, "serve", "--port", str(port), *map(str, args)],
            env=os.environ | NO_GIT_CONFIG | (env or {}),
            stdout=subprocess.PIPE,
            stderr=self._log,
            text=True,
            **popen,
        )
        line = self.process.stdout.readline()
        assert line.startswith("Serving on "), f"exit {self.process.wait(30)}: {self.log()}"
        self.url = line.split()[-1]
        self.port = int(self.url.rsplit(":", 1)[1])
        self.session = requests.Session()
        self.session.trust_env = False

    def __enter__(self):
        return self

    def __exit__(self, kind, *_):
        if kind is None and self.process.poll() is None:
            self.stop()
        self.kill()
        self._log.close()

    def log(self):
        """Its standard error so far."""
        self._log.seek(0)
        return self._log.read()

    def stop(self):
        self.process.send_signal(signal.SIGTERM)
        assert self.process.wait(60) == 0, self.log()

    def kill(self):
        self.process.kill()
        self.process.wait()
        self.process.stdout.close()
        self.session.close()

    def request(self, method, path, status=None, token=None, headers=None, **options):
        """The reply, which must have `status` if that is given. `options` are those of requests."""
        bearer = {"Authorization": f"Bearer {token}"} if token else {}
        reply = self.session.request(
            method, self.url + path, headers=bearer | (headers or {}), timeout=60, **options
        )
        assert status in (None, reply.status_code), f"{reply.status_code} {reply.text}"
        return reply

    def get(self, path, status=200, **options):
        return self.request("GET", path, status, **options).json()

    def post(self, path, body, status=200, **options):
        return self.request("POST", path, status, json=body, **options).json()


def token_entry(name, role, **more):
    """For `server.tokens`. The token itself is `name`."""
    return {"name": name, "role": role, "sha256": hashlib.sha256(name.encode()).hexdigest(), **more}


def eventually(check, seconds=20):
    """What `check` returns, as soon as that is true."""
    deadline = time.monotonic() + seconds
    while not (result := check()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.05)
    return result
