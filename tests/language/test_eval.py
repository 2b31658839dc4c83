import asyncio
import json
from pathlib import Path

import pytest

from sayso.cli.main import main
from tests.support.fake_anthropic import FakeAnthropic, Response

SAMPLE = Path(__file__).parents[2] / "examples" / "labelled-turns.jsonl"
TURNS = """\
{"text": "save 1", "intent": "commit_assertion", "numbers": [1], "id": "kept for the author"}

{"text": "save 2", "intent": "commit_assertion", "numbers": [3]}
{"text": "save 1 and drop 2", "intent": ["commit_assertion", "discard_held"]}
{"text": "note: Zoë\\u001b[2J", "intent": "recall", "scene": {"tray": ["Boiler serviced"]}}
"""


@pytest.fixture
def score(tmp_path, monkeypatch, capsys):
    monkeypatch.setenv("SAYSO_LOCAL_MODEL", "false")
    monkeypatch.delenv("ANTHROPIC_API_KEY", raising=False)

    def run(content, *flags):
        file = tmp_path / "turns.jsonl"
        file.write_bytes(content if isinstance(content, bytes) else content.encode())
        return main(["eval", str(file), *flags]), *capsys.readouterr()

    return run


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "cp1252"])
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_the_report_however_the_file_was_saved(score, encoding, newline):
    status, out, _ = score(TURNS.replace("\n", newline).encode(encoding), "--json")
    report = json.loads(out)
    assert (status, report["turns"], report["right"], report["wrong_writes"]) == (0, 4, 2, 1)
    assert report["by_intent"]["commit_assertion"] == {"turns": 2, "right": 1}
    assert [(miss["line"], miss["text"][:9]) for miss in report["misses"]] == [
        (3, "save 2"),
        (5, "note: Zoë"),
    ]


def test_the_table_shows_misses_as_plain_text(score):
    _, out, _ = score(TURNS)
    assert "50.0%" in out
    assert "got commit_assertion 2 (wrong write)" in out
    assert "Zoë\\x1b[2J" in out


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ('{"text": "hi", "intent": "help"', "Invalid JSON"),
        ('["hi"]', "one object"),
        ('{"intent": "help"}', "text: Field required"),
        ('{"text": " ", "intent": "help"}', "text: is empty"),
        ('{"text": "hi", "intent": "greet"}', "intent: Input should be 'add_knowledge'"),
        ('{"text": "hi", "intent": "help", "scene": {"trey": []}}', "scene.trey"),
    ],
)
def test_a_bad_line_is_named(score, line, cause):
    status, out, err = score(TURNS + line)
    assert (status, out) == (1, "")
    assert "turns.jsonl: line 6: " in err
    assert cause in err


def test_an_empty_or_missing_file(score, tmp_path, capsys):
    assert "holds no turns" in score("\n")[2]
    assert main(["eval", str(tmp_path / "absent")]) == 1
    assert "No such file" in capsys.readouterr().err


def test_the_sample_has_no_wrong_write(score):
    report = json.loads(score(SAMPLE.read_bytes(), "--json")[1])
    assert report["turns"] == len(SAMPLE.read_bytes().splitlines())
    assert report["wrong_writes"] == 0


async def test_with_a_key_it_scores_claude_and_counts_fallbacks(score, monkeypatch):
    notes = ["The gutters are clear", "The kettle is descaled"]
    lines = "\n".join(json.dumps({"text": note, "intent": "add_knowledge"}) for note in notes)
    async with FakeAnthropic() as fake:
        fake.script[notes[1]] = Response(status=429)
        for name, value in fake.environment.items():
            monkeypatch.setenv(name, value)
        _, out, _ = await asyncio.to_thread(score, lines, "--json")
    report = json.loads(out)
    assert report["decided_by"] == {"claude": 1, "grammar": 1}
    assert report["fallbacks"] == {"rate_limited": 1}
