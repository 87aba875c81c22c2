"""Runs the shell and Python blocks of Markdown files in order, as a reader would.

A `text` block is what the block before it must print.
"""

import contextlib
import io
import os
import re
import subprocess
import sys
from pathlib import Path

BLOCK = re.compile(r"(<!-- not run.*?-->\n)?^```(\w+)\n(.*?)^```$", re.MULTILINE | re.DOTALL)

names, printed = {}, ""
for page in sys.argv[1:]:
    for skipped, language, code in BLOCK.findall(Path(page).read_text()):
        if skipped or code.startswith("./dev"):
            continue
        if language == "sh":
            script = f"set -e\n{{\n{code}}} >&2\nenv -0"
            variables = subprocess.check_output(["bash", "-c", script], text=True)
            os.environ.update(entry.split("=", 1) for entry in variables.split("\0") if entry)
        elif language == "python":
            with contextlib.redirect_stdout(io.StringIO()) as output:
                exec(code, names)
            printed = output.getvalue()
        else:
            assert printed.strip() == code.strip(), printed
        print(Path(page).name, language)
