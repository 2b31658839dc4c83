"""Runs the cases in `sayso/language/en/tests`. No model is involved."""

import pytest

from sayso.language import policy
from sayso.language.reading import Scene
from sayso.language.wording import FOLDER
from sayso.schemas.intents import ConfirmReading, Hold, Target


def read(text, scene):
    reading = policy.read(text, scene)
    return policy.decide(text, reading, (), scene)


def cases(name):
    """Each "= ..." line, with its scene and the sentences under it."""
    scene, found = Scene(), []
    for line in (FOLDER / "en" / "tests" / f"{name}.txt").read_text(encoding="utf-8").splitlines():
        if line.startswith("@ "):
            field, value = line[2:].split(": ", 1)
            value = tuple(value.split(" | ")) if field == "options" else value
            scene = scene.model_copy(update={field: value})
        elif line.startswith("= "):
            found.append(pytest.param(scene, line[2:], texts := [], id=f"{name} {line[:60]}"))
        elif line and not line.startswith("#"):
            texts.extend(line.split(" | "))
    return found


def shown(value):
    if isinstance(value, tuple):
        return ",".join(map(shown, value))
    if not isinstance(value, Target):
        return str(value)
    if value.kind == "numbers":
        return shown((*value.numbers, *(f"{low}-{high}" for low, high in value.ranges)))
    if value.kind == "positions":
        return f"@{shown(value.positions)}"
    if value.kind == "description":
        return f"'{value.description}'"
    limits = value.model_dump(exclude_defaults=True, exclude={"kind", "excluding"})
    spared = (f"but {shown(target)}" for target in value.excluding)
    return " ".join([value.kind, *(f"{name}={it}" for name, it in limits.items()), *spared])


def described(commands, text):
    """In the notation of the cases, where * is the whole sentence."""
    parts = []
    for command in commands:
        if isinstance(command, ConfirmReading):
            parts.append(f"ask({described(command.commands, text)})")
            continue
        words = [command.verb]
        for name, value in command:
            if name == "target" and value:
                words.append(shown(value))
            elif name == "edit":
                words += [f"{k}={v}" for k, v in value.model_dump(exclude_defaults=True).items()]
            elif name == "verb" or (name == "said" and isinstance(command, Hold)):
                continue
            elif name == "draft" or value != type(command).model_fields[name].default:
                words.append(f"{name}={'*' if value == text else shown(value)}")
        parts.append(" ".join(words))
    return " ; ".join(parts)


FILES = "decisions", "changes", "reads", "notes", "answers"


@pytest.mark.parametrize(("scene", "wanted", "texts"), [c for name in FILES for c in cases(name)])
def test_wording(scene, wanted, texts):
    readings = {text: described(read(text, scene), text) for text in texts}
    assert {text: reading for text, reading in readings.items() if reading != wanted} == {}


def test_short_cuts_change_no_reading(monkeypatch):
    turns = [(t, case.values[0]) for n in FILES for case in cases(n) for t in case.values[2]]
    frames = "save {}", "please drop {}", "forget {}", "keep 2 and drop {}", "remember that {}"
    targets = [text for case in cases("targets") for text in case.values[2]]
    turns += [(frame.format(text), Scene()) for frame in frames for text in targets]
    quickly = [policy.read(*turn) for turn in turns]
    monkeypatch.setattr(policy, "_by_a_short_cut", lambda _: None)
    assert [turn for turn, it in zip(turns, quickly, strict=True) if policy.read(*turn) != it] == []


@pytest.mark.parametrize(("scene", "wanted", "texts"), cases("targets"))
def test_every_verb_takes_every_target(scene, wanted, texts):
    frames = {
        "save {}": "commit_assertion",
        "could you please get rid of {}?": "discard_held",
        "retract {}": "retract_assertion",
        "restore {}": "restore_assertion",
        "pin {}": "pin_assertion",
        "erase {} for good": "erase",
    }
    for frame, verb in frames.items():
        for text in map(frame.format, texts):
            assert described(read(text, scene), text) == f"{verb} {wanted}", text
