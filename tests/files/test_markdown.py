import pytest

from sayso.errors import SaysoError
from sayso.files import blocks

READINGS = {
    "headings": (
        "# CLAUDE.md\n## Never\n- Commit to main\n### On Fridays\n- Deploy\n## Always\nRun tests",
        ["Never: Commit to main", "Never: On Fridays: Deploy", "Always: Run tests"],
    ),
    "underlined heading": (
        "House\n=====\n- Rent is \\$900 &amp; due",
        ["House: Rent is $900 & due"],
    ),
    "headings over nothing": (
        "# Home\n## Jobs\n---\n## The bins go out on Monday\n## Car\n- Red",
        ["Home: The bins go out on Monday", "Home: Car: Red"],
    ),
    "bold headings": (
        "**Do**\n- Ask\n\n**Don't:**\nGuess\n\n**Keep secrets out.**",
        ["Do: Ask", "Don't: Guess", "**Keep secrets out.**"],
    ),
    "bold labels": (
        "**Run:**\n\n```\nmake\n```\n\nTea\n\n**Ports**\n- 80\n- 443\n\nMilk\n\n"
        "**Past**\n\nRowed.\n\nSailed.\n\n**Lead:** Bo",
        [
            *("Run: make", "Tea", "Ports: 80", "Ports: 443", "Milk"),
            *("Past: Rowed.", "Past: Sailed.", "**Lead:** Bo"),
        ],
    ),
    "lead-in": (
        "Do not use:\n\n- npm\n- yarn\n\nBins go out on Monday.\n\n- Tea",
        ["Do not use: npm", "Do not use: yarn", "Bins go out on Monday.", "Tea"],
    ),
    "lead-in that is a sentence": (
        "Avoid all of these.\n- Nuts",
        ["Avoid all of these.", "Avoid all of these: Nuts"],
    ),
    "lead-in to plain lines": (
        "Never:\nForce push\nSkip review\nAlways:\nRebase",
        ["Never: Force push", "Never: Skip review", "Always: Rebase"],
    ),
    "parents": (
        "- Ana\n  - Allergies\n    - nuts\n- [x] Fix the gate\n\t- Hinges are in the shed",
        ["Ana: Allergies: nuts", "[x] Fix the gate", "[x] Fix the gate: Hinges are in the shed"],
    ),
    "bullets pasted from a page": ("-\xa0Ana\n•\xa0Tea", ["Ana", "Tea"]),
    "other bullets": ("• Ana\n  ◦ Rows\n• Tea", ["Ana: Rows", "Tea"]),
    "table": (
        "| Who | Phone |\n|--|--|\n| Ana | 555 |\n| Bo | |\n| Cy | `a|b` |\nRing after six",
        ["Who: Ana; Phone: 555", "Who: Bo", "Who: Cy; Phone: `a|b`", "Ring after six"],
    ),
    "wrapped": (
        "The boiler was serviced in the spring by\nHarlow Heating. It is due again in\n"
        "May.\nAsk Jo.",
        [
            "The boiler was serviced in the spring by Harlow Heating. It is due again in "
            "May. Ask Jo."
        ],
    ),
    "wrapped before a name": (
        "The spare key for the garage stays beside\nAna's front door.",
        ["The spare key for the garage stays beside Ana's front door."],
    ),
    "wrapped item": (
        "- Fix the gate\n  Before winter\nBuy tea",
        ["Fix the gate Before winter", "Buy tea"],
    ),
    "a note to a line": (
        "Likes tea.\nHas a dog.\n> Was serviced\n> in March",
        ["Likes tea.", "Has a dog.", "Was serviced in March"],
    ),
    "code": (
        "- Deploy from the root folder\n  ```sh\n  make %%a%%\n  ```\n\n```\n# no heading\nls\n```",
        ["Deploy from the root folder: make %%a%%", "# no heading\nls"],
    ),
    "fenced list": (
        "```\n## Food\n- Likes tea\n- No nuts\n```",
        ["Food: Likes tea", "Food: No nuts"],
    ),
    "fenced entries": (
        "```\n[2026-03-05] - Likes tea\n[unknown] - Has a dog\n```",
        ["[2026-03-05] - Likes tea", "[unknown] - Has a dog"],
    ),
    "fenced data": ("```yaml\n- a\n- b\n```", ["- a\n- b"]),
    "obsidian": (
        "---\ntags: [a]\n---\n- Tea %%private%% at six ^a1b2c3\n![[plan.png]]\n\n"
        "%%\nold\n\n- draft\n%%\n"
        "> [!warning] Gas\n> - Ask [[Ana Silva|Ana]]\n\n- 2 ^10 is `%%x%%`",
        ["Tea at six", "warning: Gas: Ask Ana Silva", "2 ^10 is `%%x%%`"],
    ),
    "callouts": (
        "> [!tip] Boiler\n> Due in May.\n\n> [!note] Bins out",
        ["tip: Boiler: Due in May.", "note: Bins out"],
    ),
    "html": (
        "<!-- private\n\nremark -->\n<never>\n- Guess\n</never>\n\n- Run `dir C:\\*`",
        ["never: Guess", "Run `dir C:\\*`"],
    ),
}


@pytest.mark.parametrize("name", READINGS)
def test_a_note_keeps_its_meaning(read, name):
    document, notes = READINGS[name]
    assert read("n.md", document) == notes


@pytest.mark.parametrize(
    ("document", "topics"),
    [
        (
            "Tea\n# Mum\nIs 84.\n## Pills\n- A\n### Night:\n- B\n\n```sh\n# c\n```",
            [None, "Mum", "Pills", "Pills / Night", "Pills / Night"],
        ),
        ("# Web\n## Tests\n- A\n# API\n## Tests\n- B", ["Web / Tests", "API / Tests"]),
        ("## Pills\n- Night\n  - A\n\n> [!tip] Food\n> B", ["Pills", "Pills"]),
        (f"## {'x' * 200}\n- A", ["x" * 100]),
    ],
)
def test_headings_become_topics(read, document, topics):
    read("n.md", document)
    assert read.topics == topics


@pytest.mark.parametrize(
    ("front", "notes"),
    [
        ("globs: *.ts,*.tsx\nalwaysApply: false", ["For *.ts,*.tsx: Tea"]),
        ("paths:\n  - \"api/**\"\n  - 'db/**'", ["For api/**, db/**: Tea"]),
        ('globs: ["*.py"]\nalwaysApply: true', ["Tea"]),
        ("description: Style\nglobs:", ["Tea"]),
        (
            'born_in: "[[Leeds]]"\ntags:\n  - a\nPets:\n  - cat\n  - Bo\'s dog\ncreated: 2020',
            ["Ana: born in: Leeds", "Ana: Pets: cat, Bo's dog", "Tea"],
        ),
    ],
)
def test_front_matter_gives_facts_and_a_rules_files(read, front, notes):
    assert read("Ana.md", f"---\n{front}\n---\n- Tea") == notes


def test_basic_memorys_relations_are_about_their_file(read):
    document = (
        "---\ntitle: Shed\npermalink: shed\n---\n# Shed\n## Observations\n- [roof] Felt\n"
        "## Relations\n- part_of [[Garden]] (north end)"
    )
    assert read("s.md", document) == ["Shed: [roof] Felt", "Shed: part of Garden (north end)"]


def test_a_notes_source_is_its_file_and_line(read):
    read("n.md", "---\nid: b\n---\n# Home\n<!-- a\nb -->\n- Tea\n\n```\n- Milk\n```\n\nEggs\nRice")
    assert read.sources == ["n.md:7", "n.md:10", "n.md:13", "n.md:14"]


def test_a_long_file_reads_as_a_short_one_does(read, monkeypatch):
    document = "\n\n---\n\n".join(text for name, (text, _) in READINGS.items())
    whole, sources = read("n.md", document), read.sources
    monkeypatch.setattr(blocks, "WINDOW_LINES", 3)
    assert (read("n.md", document), read.sources) == (whole, sources)


def test_a_run_of_lines_may_be_longer_than_any_block(read, monkeypatch):
    monkeypatch.setattr(blocks, "WINDOW_LINES", 2)
    monkeypatch.setattr(blocks, "BLOCK_LINES", 4)
    lines = [f"Box {n} is in the loft" for n in range(11)]
    assert read("n.md", "\n".join(lines)) == lines
    with pytest.raises(SaysoError, match="line 1: one block of more than 4 lines"):
        read("n.md", "\n".join(["```", *lines, "```"]))
