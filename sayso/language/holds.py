"""The note that a turn would be: its words less the lead-in, and whom it is about."""

from functools import lru_cache

from sayso.language import grants
from sayso.language.match import Matcher
from sayso.language.reading import Commands, Scene
from sayso.language.templates import GRAMMAR
from sayso.language.words import Words, first_key
from sayso.schemas.base import Grant
from sayso.schemas.intents import Hold, Show

OPENING_CHARS = 80
TOLD_CHARS = 400
CURT_WORDS = 6

_NO_SCENE = Scene()


def labelled(text: str) -> Hold | Show | None:
    """ "note: X" holds X as it stands, whatever it says."""
    colon = text.find(":", 0, OPENING_CHARS)
    if colon <= 0 or not (kind := _kind_of_label(text[:colon])):
        return None
    if not (content := text[colon + 1 :].strip()):
        return Show(verb="help")
    about_me = kind.verb == "remember_about_me" and is_about_me(content)
    verb = kind.verb if about_me else "add_knowledge"
    return Hold(verb=verb, text=content, said=text, reminder=kind.reminder, literal=True)


@lru_cache(256)
def _kind_of_label(label: str) -> Hold | None:
    matches = _opening(label).whole("before_a_colon")
    return matches[0].value[0] if matches else None


def plain(text: str) -> Hold:
    """A statement, less any throat-clearing."""
    if not _may_open("chatter", text):
        return _hold(Hold(text=text.strip()), text)
    opening = _opening(text)
    words, start = opening.words, 0
    while (end := opening.longest("chatter", start)) and end < len(words):
        if not words.before(end)[-1:].isspace():
            break
        start = end
    content = text[words.start_of_text(start) :].strip()
    return _hold(Hold(text=content), text)


def finished(commands: Commands, text: str) -> Commands:
    """Completes the notes that a template asked for."""
    alone = len(commands) == 1
    return tuple(
        _hold(it, text if alone else it.text, literal=True) if isinstance(it, Hold) else it
        for it in commands
    )


def is_a_statement(text: str) -> bool:
    return bool(_opening(text).at("statement", 0))


def only_tells(text: str) -> bool:
    """A statement, or a sentence of some length, that shows no wish to correct anything."""
    if len(text) > TOLD_CHARS or not (is_a_statement(text) or len(text.split()) > CURT_WORDS):
        return False
    return not Matcher(GRAMMAR, Words(text), _NO_SCENE).occurs("sign_of_a_correction")


def is_about_the_world(text: str) -> bool:
    """A statement of some length, with nothing in it that points to the conversation."""
    if len(text) > TOLD_CHARS or len(text.split()) <= CURT_WORDS or not is_a_statement(text):
        return False
    return not Matcher(GRAMMAR, Words(text), _NO_SCENE).occurs("sign_of_talk")


def speaks_of_a_note(text: str) -> bool:
    words = Words(text[:TOLD_CHARS])
    return Matcher(GRAMMAR, words, _NO_SCENE).occurs("sign_of_a_note_meant")


def surely_tells(text: str) -> bool:
    return is_about_the_world(text) and only_tells(text)


def _hold(hold: Hold, said: str, *, literal: bool = False) -> Hold:
    text = hold.text
    if text != said and isinstance(grants.match(said), Grant) and not grants.match(text):
        text = said.strip()  # "you can jot down whatever matters" has no lead-in
    return Hold(
        verb="remember_about_me" if not hold.reminder and is_about_me(text) else "add_knowledge",
        text=text,
        said=None if text == said else said,
        reminder=hold.reminder,
        literal=literal,
    )


def is_about_me(text: str) -> bool:
    """Whether a sentence tells of its speaker in a way that holds in any engagement. Pure."""
    if not _may_open("about_me", text):
        return False
    opening = _opening(text)
    end = opening.longest("about_me", 0)
    if not end or opening.at("of_the_moment", end):
        return False
    return not Matcher(GRAMMAR, Words(text[:TOLD_CHARS]), _NO_SCENE).occurs("only_in_this_place")


def _may_open(rule: str, text: str) -> bool:
    [bit] = GRAMMAR.machine.bits([first_key(text)])
    return bool(GRAMMAR.machine.openings[rule] & bit)


def _opening(text: str) -> Matcher:
    return Matcher(GRAMMAR, Words(text[:OPENING_CHARS]), _NO_SCENE)
