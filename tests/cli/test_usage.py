from support.cli import weir


def test_no_command_prints_help_and_could_not_run():
    assert "--version" in weir(status=2).stderr


def test_unknown_command_is_named():
    assert "frobnicate" in weir("frobnicate", status=2).stderr
