import os
import subprocess

from support.paths import WEIR


def weir(*args, status=0, cwd=None, stdin="", env=None):
    """Runs the binary as a user would, and checks its exit status."""
    result = subprocess.run(
        [WEIR, *map(str, args)],
        cwd=cwd,
        input=stdin,
        env=os.environ | (env or {}),
        capture_output=True,
        text=True,
        timeout=120,
        check=False,
    )
    allowed = status if isinstance(status, tuple) else (status,)
    assert result.returncode in allowed, result.stdout + result.stderr
    return result
