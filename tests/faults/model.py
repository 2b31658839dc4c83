"""One engagement's seeded conversation, and what its memory must be after each turn.

The model never reads a reply, so a turn that is lost, doubled or overtaken shows as a difference.
"""

import re
from collections import deque
from dataclasses import dataclass

PRIVATE_WORD = "zebrawood"
"""In every note, so that the logs can be searched for people's words."""
FAILS_IN_HANDLER, FAILS_IN_ADMISSION = "hemlock", "nightshade"
POISON_THE_DATABASE = f"""
    ALTER TABLE versions ADD CHECK (content NOT LIKE '%{FAILS_IN_HANDLER}%');
    ALTER TABLE turns ADD CHECK (text NOT LIKE '%{FAILS_IN_ADMISSION}%')"""

_TRAY = 6
_THINGS = ("ladder", "bowl", "frame", "bench", "spoon", "crate", "comb", "stool")
_PLACES = ("attic", "garage", "cellar", "porch", "shed", "hall")
_CLAIM = re.compile(r"\b(Held|Saved|Updated|Discarded|Retracted|Revoked) (\d+(?:(?:, | and )\d+)*)")


@dataclass
class Expected:
    turn_id: str
    text: str
    seq: int | None
    """None for a turn that admission must reject."""
    outcome: str | None
    claims: list[tuple[str, int]]
    tray: list[tuple[int, str]]
    saved: set[tuple[int, str]] | None = None
    """For a recall: all that it may quote."""

    def check(self, reply):
        claims = [
            (word, int(number))
            for word, numbers in _CLAIM.findall(reply["companion_message"])
            for number in re.findall(r"\d+", numbers)
        ]
        found = reply["turn_id"], reply["seq"], reply["outcome"], claims, _cards(reply["held"])
        wanted = self.turn_id, self.seq, self.outcome, self.claims, self.tray
        assert found == wanted, f"{self.text!r}: expected {wanted}, got {found}"
        assert set(_cards(reply["recalled"])) <= (self.saved or set()), f"false recall: {reply}"


class Model:
    def __init__(self, name, random):
        self.name = name
        self.seq = 0
        self.history = {}
        """Each number's versions, as (state, content)."""
        self.poisons = deque()
        self._random = random
        self._made = 0
        self._current = {"held": {}, "committed": {}}

    def next_turns(self):
        """One turn, or a question and its answer."""
        if self.poisons:
            return self._poison(self.poisons.popleft())
        held, saved = self._current["held"], self._current["committed"]
        moves = [self._show]
        moves += [self._hold] * 12 * (len(held) < _TRAY)
        moves += ([self._commit] * 6 + [self._discard, self._change] * 2) * bool(held)
        moves += [self._commit_and_discard] * 2 * (len(held) > 1)
        moves += [self._supersede, self._retract] * bool(saved)
        # A recall runs a model, and costs as much as dozens of other turns.
        return self._recall() if self._random.random() < 0.01 else self._random.choice(moves)()

    def _hold(self):
        number, text = len(self.history) + 1, self._note()
        self._write(number, "held", text)
        return [self._turn(f"note: {text}", "held", ("Held", number))]

    def _commit(self):
        number = self._settle("held", "committed")
        return [self._turn(f"commit {number}", "committed", ("Saved", number))]

    def _discard(self):
        number = self._settle("held", "discarded")
        return [self._turn(f"discard {number}", "discarded", ("Discarded", number))]

    def _commit_and_discard(self):
        kept, dropped = self._settle("held", "committed"), self._settle("held", "discarded")
        claims = ("Saved", kept), ("Discarded", dropped)
        return [self._turn(f"save {kept} and drop {dropped}", "discarded", *claims)]

    def _change(self):
        number, text = self._pick("held"), self._note()
        self._write(number, "held", text)
        return [self._turn(f'change {number} to "{text}"', "revised", ("Updated", number))]

    def _supersede(self):
        number, text = self._pick("committed"), self._note()
        question = self._turn(f'change {number} to "{text}"', "asked")
        self._write(number, "committed", text)
        return [question, self._turn("yes", "revised", ("Updated", number))]

    def _retract(self):
        number = self._settle("committed", "retracted")
        question = self._turn(f"retract {number}", "asked")
        return [question, self._turn("yes", "retracted", ("Retracted", number))]

    def _show(self):
        return [self._turn("show held items", "listed")]

    def _recall(self):
        turn = self._turn(f"where is the {self._random.choice(_THINGS)}?", "answered")
        turn.saved = set(self._current["committed"].items())
        return [turn]

    def _poison(self, word):
        turn = self._turn(f"note: {self._note()} by the {word}", "failed")
        if word == FAILS_IN_ADMISSION:
            self.seq -= 1
            turn.seq = turn.outcome = None
        return [turn]

    def _note(self):
        thing, place = self._random.choice(_THINGS), self._random.choice(_PLACES)
        return f"The {PRIVATE_WORD} {thing} marked k{self._made} is in the {place}"

    def _pick(self, state):
        return self._random.choice(list(self._current[state]))

    def _settle(self, before, after):
        number = self._pick(before)
        self._write(number, after, self._current[before].pop(number))
        return number

    def _write(self, number, state, text):
        self.history.setdefault(number, []).append((state, text))
        if state in self._current:
            self._current[state][number] = text

    def _turn(self, text, outcome, *claims):
        self.seq += 1
        self._made += 1
        tray = sorted(self._current["held"].items())
        return Expected(f"{self.name}-{self._made}", text, self.seq, outcome, list(claims), tray)


def _cards(cards):
    return [(card["display_number"], card["content"]) for card in cards]
