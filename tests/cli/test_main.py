from importlib.metadata import EntryPoint, version

from theory import cli


def test_the_version(lemmacheck):
    finished = lemmacheck("--version")
    assert (finished.status, finished.out) == (0, f"lemmacheck {version('lemmacheck')}\n")


def test_a_package_announces_a_command_and_cannot_replace_one(lemmacheck, monkeypatch, tmp_path):
    (tmp_path / "announcer.py").write_text("def command(name: str): print('hello', name)")
    monkeypatch.syspath_prepend(tmp_path)
    points = [EntryPoint(name, "announcer:command", "") for name in ("greet", "new")]
    monkeypatch.setattr(cli, "entry_points", lambda group: points)
    assert lemmacheck("greet", "you").out == "hello you\n"
    assert lemmacheck("new", "demo").out.startswith("Wrote")
