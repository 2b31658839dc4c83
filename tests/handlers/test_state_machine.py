"""The handlers against a model that is too simple to be wrong."""

import re
from datetime import timedelta

from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, rule

from sayso.schemas.intents import Affirm, Commit, Converse, Decline, Hold, Restore, Target, Undo
from tests.support.world import World, change, commit, discard, numbered

numbers = st.integers(1, 4)
texts = st.sampled_from(["red crate", "blue jar", "green tin", "old map", "Saved 1"])
clients = st.sampled_from(["a", "b"])
CLAIMS = {"committed": "Saved", "discarded": "Discarded", "retracted": "Retracted"}


class Tray(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.world = World()
        self.notes = {}  # number: (state, text, version)
        self.addressed = {}  # client: number
        self.questions = {}  # client: (number, the note when asked, the note after a yes)
        self.wrote = {"a": [], "b": []}  # each turn's ({number: (before, after)}, when)

    def turn(self, client, command, **expected):
        """Runs a turn that leaves `addressed` and `question` in view, and nothing else."""
        before = {n: (item.state, item.content) for n, item in self.world.items.items()}
        then = self.world.when(command, client=client)
        self.addressed[client] = expected.get("addressed")
        self.questions[client] = expected.get("question")
        after = {n: (item.state, item.content) for n, item in self.world.items.items()}
        touched = {n: (before.get(n), now) for n, now in after.items() if now != before.get(n)}
        if touched and not expected.get("undoes"):
            self.wrote[client].append((touched, self.world.now))
        earned = set()
        for number, (state, text) in before.items():
            item = self.world.items[number]
            earned |= {("Updated", number)} if item.content != text else set()
            back = item.state == "held" or state == "retracted"
            if item.state != state:
                earned.add(("Restored" if back else CLAIMS[item.state], number))
        claim = r"^(Saved|Updated|Discarded|Retracted|Restored) (\d+(?:(?:, | and )\d+)*)"
        made = re.findall(claim, then.message, re.M)
        assert {(word, int(n)) for word, ns in made for n in re.findall(r"\d+", ns)} == earned

    def state(self, number):
        return self.notes.get(number, (None,))[0]

    def moved(self, number, state=None, text=None):
        old_state, old_text, version = self.notes[number]
        return state or old_state, text or old_text, version + 1

    @rule(client=clients, text=texts)
    def hold(self, client, text):
        live = [t for state, t, _ in self.notes.values() if state in ("held", "committed")]
        number = None if text in live else len(self.notes) + 1
        if number:
            self.notes[number] = "held", text, 1
        self.turn(client, Hold(text=text), addressed=number)
        if self.world.focus[client].question:  # a saved note is offered as a new occurrence
            self.turn(client, Decline())

    @rule(client=clients, number=numbers)
    def commit_one(self, client, number):
        if self.state(number) == "held":
            self.notes[number] = self.moved(number, "committed")
        self.turn(client, commit(number))

    @rule(client=clients)
    def commit_all(self, client):
        for number in [n for n in self.notes if self.state(n) == "held"]:
            self.notes[number] = self.moved(number, "committed")
        self.turn(client, Commit(target=Target(kind="all")))

    @rule(client=clients, number=numbers)
    def discard_one(self, client, number):
        question = None
        if self.state(number) == "held":
            self.notes[number] = self.moved(number, "discarded")
        elif self.state(number) == "committed":
            question = number, self.notes[number], self.moved(number, "retracted")
        self.turn(client, discard(number), question=question)

    @rule(client=clients, number=numbers, text=texts)
    def change_one(self, client, number, text):
        expected = {}
        if self.state(number) == "held" and text != self.notes[number][1]:
            self.notes[number] = self.moved(number, text=text)
            expected["addressed"] = number
        elif self.state(number) == "committed" and text != self.notes[number][1]:
            expected["question"] = number, self.notes[number], self.moved(number, text=text)
        self.turn(client, change(number, text, quoted=True), **expected)

    @rule(client=clients, number=numbers)
    def restore(self, client, number):
        if back := {"discarded": "held", "retracted": "committed"}.get(self.state(number)):
            self.notes[number] = self.moved(number, back)
        self.turn(client, Restore(target=numbered(number)))

    @rule(client=clients)
    def undo(self, client):
        touched, when = self.wrote[client][-1] if self.wrote[client] else ({}, None)
        if not touched or any(self.notes[n][:2] != left for n, (_, left) in touched.items()):
            return self.turn(client, Undo())
        command = Undo()
        if self.world.now > when:
            assert self.world.when(command, client=client).outcome == "asked"
            command = Affirm()
        for number, (before, _) in touched.items():
            self.notes[number] = self.moved(number, *(before or ["discarded"]))
        self.wrote[client].pop()
        return self.turn(client, command, undoes=True)

    @rule(client=clients)
    def yes(self, client):
        if question := self.questions.get(client):
            number, asked_about, outcome = question
            if self.notes[number] == asked_about:
                self.notes[number] = outcome
        elif self.state(number := self.addressed.get(client)) == "held":
            self.notes[number] = self.moved(number, "committed")
        self.turn(client, Affirm())

    @rule(client=clients, command=st.sampled_from([Decline(), Converse(topic="thanks")]))
    def move_on(self, client, command):
        self.turn(client, command)

    @rule()
    def ten_minutes_pass(self):
        self.world.now += timedelta(minutes=10)
        self.questions.clear()

    @rule(
        number=numbers,
        verb=st.sampled_from([commit, discard, lambda _: Affirm(), lambda _: Undo()]),
    )
    def an_agent_tries(self, number, verb):
        assert self.world.when(verb(number), agent="scribe").outcome == "refused"

    @invariant()
    def memory_is_as_the_model_says(self):
        items = self.world.items.items()
        assert {n: (i.state, i.content, i.version) for n, i in items} == self.notes


TestTray = Tray.TestCase
TestTray.settings = settings(max_examples=150, stateful_step_count=40, deadline=None)
