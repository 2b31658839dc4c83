"""The note that a turn would be: its words less the lead-in, and whom it is about."""

from functools import lru_cache

from sayso.language import grants
from sayso.language.match import Matcher
from sayso.language.reading import Commands, Scene
from sayso.language.templates import ENGLISH
from sayso.language.words import Words, first_key
from sayso.schemas.base import Grant
from sayso.schemas.intents import Hold, Show

OPENING_CHARS = 80
TOLD_CHARS = 400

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
    if not ENGLISH.opens("chatter", first_key(text)):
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
    if not ENGLISH.opens("about_me", first_key(text)):
        return False
    opening = _opening(text)
    end = opening.longest("about_me", 0)
    if not end or opening.at("of_the_moment", end):
        return False
    return not Matcher(ENGLISH, Words(text[:TOLD_CHARS]), _NO_SCENE).occurs("only_in_this_place")


def _opening(text: str) -> Matcher:
    return Matcher(ENGLISH, Words(text[:OPENING_CHARS]), _NO_SCENE)
