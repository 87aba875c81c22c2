import re
import subprocess

from support.cli import weir
from support.paths import WEIR


def test_no_command_prints_help_and_could_not_run():
    assert "--version" in weir(status=2).stderr


def test_unknown_command_is_named():
    assert "frobnicate" in weir("frobnicate", status=2).stderr


def completions(*words):
    script = weir("completion", "bash").stdout
    ask = 'COMP_WORDS=("$@"); COMP_CWORD=$(($# - 1)); _weir; echo "${COMPREPLY[*]}"'
    command = ["bash", "-c", script + ask, "bash", "weir", *words]
    return subprocess.check_output(command, text=True).split()


def test_bash_completes_commands_options_and_choices():
    assert completions("dr") == ["drift"]
    assert completions("convert", "a.avsc", "--to", "pro") == ["protobuf"]
    assert completions("import", "--dr") == ["--dry-run"]
    assert completions("graph", "ex") == ["export"]
    assert completions("completion", "z") == ["zsh"]
    assert completions("convert", "") == []  # left to the shell, which offers files


def test_each_command_has_an_example_with_options_that_it_takes():
    for command in completions(""):
        text = weir(command, "--help").stdout
        example = text.split("Example: ")[1]
        assert f"weir {command}" in example
        if command != "graph":
            assert set(re.findall(r" (--[a-z-]+)", example)) <= set(completions(command, "--"))


def test_what_is_slow_to_load_is_not_loaded_at_the_start():
    linked = subprocess.check_output(["ldd", WEIR], text=True)
    assert "libgit2" in linked
    assert not re.findall("libarrow|libcurl|libpq|libmongoc", linked)
