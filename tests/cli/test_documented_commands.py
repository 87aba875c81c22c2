"""Each `weir ...` in the manual names a real command, and only options that it takes."""

import re
from functools import cache

import pytest

from support.cli import weir
from support.manual import PAGES

CODE = re.compile(r"^ *```.*?^ *```|^    [^\n]+|`[^`]+`", re.M | re.S)
COMMAND = re.compile(r"(?:^ *|[`$|&(] *|run: |=\S* |bin/)weir +((?:--)?[a-z][^`|#>;&\n]*)", re.M)
NO_COMMANDS = {"fingerprint"}  # a label in the derivation of keys
QUOTED = re.compile(r"'[^']*'|\"[^\"]*\"")


@cache
def usage(*command):
    """Its options with their choices, and the commands beneath it."""
    own, _, beneath = weir(*command, "--help").stdout.partition("SUBCOMMANDS:")
    options = {}
    for short, long, choices in re.findall(
        r"^ +(-\w)?,? {1,8}(--[\w-]+)?(?: \S*\{(\S+)\})?", own, re.M
    ):
        options |= {name: choices.split(",") if choices else None for name in (short, long) if name}
    return options, re.findall(r"^  ([a-z][\w-]*)", beneath, re.M)


def command_lines(page):
    for code in CODE.findall(page):
        joined = code.replace("\\\n", " ") if "```" in code else code.replace("\n", " ")
        lines = COMMAND.findall(QUOTED.sub("TEXT", joined))
        yield from (line for line in lines if line not in NO_COMMANDS)


def fault(line):
    words, command = line.replace("[", " ").replace("]", " ").replace("=", " ").split(), []
    while words and usage(*command)[1] and words[0][0].islower():
        if words[0] not in usage(*command)[1]:
            return f"no command {words[0]}"
        command.append(words.pop(0))
    options = usage(*command)[0]
    for word, value in zip(words, [*words[1:], ""], strict=False):
        if not re.match(r"--?[a-zA-Z]", word):
            continue
        if word not in options:
            return f"no option {word}"
        if options[word] and value[:1].islower() and value not in options[word]:
            return f"no choice {value}"
    return None


def test_the_manuals_commands_exist():
    lines = [
        (name, line) for name, page in PAGES.items() for line in command_lines(page.read_text())
    ]
    assert len(lines) > 200
    assert [(*each, fault(each[1])) for each in lines if fault(each[1])] == []


@pytest.mark.parametrize(
    ("page", "found"),
    [
        ("Run `weir\nchek`.", "no command chek"),
        ("```sh\n$ weir graph exprot\n```", "no command exprot"),
        ("```sh\necho 1 | weir tokenize \\\n  --keys pii\n```", "no option --keys"),
        ("    weir list --format=xml  # all", "no choice xml"),
    ],
)
def test_a_wrong_command_is_noticed(page, found):
    assert [fault(line) for line in command_lines(page)] == [found]
