"""The commands in the manual's blocks, and a shell that types them."""

import os
import re
import shlex
import subprocess
from contextlib import ExitStack

from support.gate import identity
from support.paths import ROOT, TOOLS
from support.server import Server

PAGES = {
    str(page.relative_to(ROOT)).removeprefix("docs/"): page
    for page in [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
}
BLOCK = re.compile(r"^ *```(\w*)\n(.*?)^ *```|((?:^    [^\n]+\n)+)", re.M | re.S)
PROGRAM = re.compile(r"(weir|bq|\./dev) ")
HOST = re.compile(r"://(?:[^/@\s]*@)?([\w.-]+)(:\d+)?")

# A reply of 4xx or 5xx fails the command, as does any part of a pipe.
PRELUDE = f"""set -eo pipefail
curl() {{ "{TOOLS}/servers/bin/curl" --fail-with-body --noproxy '*' "$@"; }}
jq() {{ "{TOOLS}/servers/bin/jq" "$@"; }}
"""


def is_whole(command):
    try:
        return not shlex.split(command, comments=True)[-1].endswith("|")
    except ValueError:  # an open quote, or a backslash
        return False


def commands_of(page):
    """Each command, with the lines that the page shows after it."""
    found = []
    for language, fenced, indented in BLOCK.findall(PAGES[page].read_text()):
        if fenced and language not in ("sh", "console"):
            continue
        shown = []
        for line in (fenced or re.sub("(?m)^    ", "", indented)).splitlines():
            if found and not is_whole(found[-1][0]):
                found[-1][0] += "\n" + line
            elif line.startswith("$ ") or language == "sh" or (indented and PROGRAM.match(line)):
                found.append([line.removeprefix("$ "), shown := []])
            else:
                shown.append(line)
    return found


class Shell(ExitStack):
    """It keeps its folder and variables from one command to the next, and its servers running."""

    def __init__(self, folder):
        super().__init__()
        self.state = folder / "shell-state"
        self.env = os.environ | identity("author") | {"HOME": str(folder), "PWD": str(folder)}
        self.stand_ins = {}  # for the hosts and paths that a page makes up
        self.statuses = {}  # by the start of a command that does not exit with 0; NUL is its end
        self.before = {}  # by the start of a command, what the page takes to have happened

    def serve(self, *args):
        server = self.enter_context(Server(*args, env=self.env, cwd=self.env["PWD"]))
        self.stand_ins |= dict.fromkeys(["http://127.0.0.1:8081", "localhost:8081"], server.url)
        self.env["WEIR"] = server.url
        return server

    def type(self, command):
        """Gives what it printed."""

        def of(table):
            return [value for start, value in table.items() if f"{command}\0".startswith(start)]

        for step in of(self.before):
            step()
        if serving := re.fullmatch(r"(?:(.*) && )?weir serve([^&#]*)[&#]?.*", command):
            printed = self.run(serving[1] or ":", 0)
            self.serve(*serving[2].split())
            return printed
        return self.run(command, *of(self.statuses) or [0])

    def run(self, command, status):
        for old, new in self.stand_ins.items():
            command = command.replace(old, str(new))
        for host, port in HOST.findall(command):
            assert host == "127.0.0.1" and port not in ("", ":8081"), f"no stand-in: {command}"  # noqa: PT018
        done = subprocess.run(
            ["bash", "-c", f"{PRELUDE}trap 'env -0 >{self.state}' EXIT\n{command}"],
            cwd=self.env["PWD"],
            env=self.env,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            timeout=120,
            check=False,
        )
        assert done.returncode == status, f"{command}\n{done.stdout}{done.stderr}"
        self.env = dict(each.split("=", 1) for each in self.state.read_text().split("\0") if each)
        return done.stdout
