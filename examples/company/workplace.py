"""A folder in which the demo runs `weir` and `git`, and the servers that it calls."""

import json
import os
import subprocess
import sys
import urllib.error
import urllib.request
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import Any

import yaml

HERE = Path(__file__).resolve().parent


def load(name: str) -> Any:
    return yaml.safe_load((HERE / name).read_text())


def days_ago(days: float) -> str:
    return (datetime.now(UTC) - timedelta(days=days)).isoformat(timespec="seconds")


def identity(team: str) -> dict[str, str]:
    return {
        f"GIT_{role}_{key}": value
        for role in ("AUTHOR", "COMMITTER")
        for key, value in (("NAME", team), ("EMAIL", f"{team}@fernway.example"))
    }


class Store:
    def __init__(self, root: Path) -> None:
        self.root = root
        root.mkdir()
        self.run("weir", "init", ".", days=310)

    def run(self, *command: object, team: str = "data-platform", days: float = 0) -> str:
        """Commits are that team's, that long ago. Findings are no failure."""
        dates = {f"GIT_{role}_DATE": days_ago(days) for role in ("AUTHOR", "COMMITTER")}
        env = os.environ | identity(team) | dates
        words = [str(word) for word in command]
        done = subprocess.run(words, cwd=self.root, env=env, capture_output=True, text=True)
        if done.returncode not in ((0, 1) if words[1] == "validate" else (0,)):
            sys.exit(f"{' '.join(words)} failed:\n{done.stdout}{done.stderr}")
        return done.stdout

    def commit(self, message: str) -> None:
        self.run("git", "add", "--all")
        self.run("git", "commit", "--message", message)

    def configure(self, **settings: Any) -> None:
        file = self.root / "weir.yaml"
        file.write_text(
            yaml.safe_dump(yaml.safe_load(file.read_text()) | settings, sort_keys=False)
        )
        self.commit(f"Set {', '.join(settings)}")

    def label(self, folder: str, **keys: Any) -> None:
        file = self.root / "SCHEMASTORE" / folder / "subject.json"
        file.write_text(json.dumps(json.loads(file.read_text()) | keys, indent=2) + "\n")

    @contextmanager
    def serve(self, port: int = 0) -> Iterator["Api"]:
        command = ["weir", "serve", "--port", str(port)]
        env = os.environ | identity("data-platform")
        with subprocess.Popen(
            command, cwd=self.root, env=env, stdout=subprocess.PIPE, text=True
        ) as server:
            try:
                line = server.stdout.readline() if server.stdout else ""
                if not line.startswith("Serving on "):
                    sys.exit("The server did not start")
                yield Api(line.split()[-1])
            finally:
                server.terminate()


class Api:
    def __init__(self, url: str) -> None:
        self.url = url
        self.opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))

    def call(self, path: str, body: object = None, refused: bool = False) -> Any:
        """A POST if there is a body."""
        data = None if body is None else json.dumps(body).encode()
        try:
            with self.opener.open(f"{self.url}/api/v1{path}", data) as reply:
                answer, status = json.load(reply), reply.status
        except urllib.error.HTTPError as error:
            answer, status = json.load(error), error.code
        if not (status == 409 if refused else status < 300):
            sys.exit(f"{path} answered {status}: {answer}")
        return answer
