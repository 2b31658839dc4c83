"""The wordings that the grant matcher knows: lower case, with apostrophes left out."""

from itertools import product

from sayso.schemas.base import Capability

Phrase = tuple[str, ...]


def phrases(*slots: str) -> frozenset[Phrase]:
    """Every way to fill the slots in order. `|` parts a slot's choices, and one may be empty."""
    choices = product(*(slot.split("|") for slot in slots))
    return frozenset(tuple(" ".join(choice).split()) for choice in choices)


def words(text: str) -> frozenset[str]:
    return frozenset(text.split())


_YOU = "you|u"
_YOU_ARE = "youre|you are|your|ur|u r"
_ALLOWED = "allowed|permitted|authorized|authorised|free|welcome|cleared|ok|okay|good"
_LEAVE = "permission|consent|authority|authorization|authorisation|blessing|ok|go ahead"
_FINE = "ok|okay|fine|alright|all right"

GRANT_PREFIXES = (
    phrases(_YOU, "can|may|could", "|go ahead and")
    | phrases("feel free to", "|go ahead and")
    | phrases(_YOU_ARE, "|now|also|hereby|always|very|more than", _ALLOWED, "to")
    | phrases(_YOU + "|youve", "have|now have|have got|got", "|my|the|full|my full", _LEAVE, "to")
    | phrases("give|giving|grant|granting|gave|granted", "you", "|my|the|full", _LEAVE, "to")
    | phrases("permission granted to")
    | phrases("i|i hereby|i now|ill|i will", "allow|authorize|authorise|permit|trust", "you to")
    | phrases("im|i am", "allowing you to|authorizing you to|authorising you to|letting you")
    | phrases("i let you|ill let you")
    | phrases("its|it is", _FINE, "for you to|if you|with me if you|by me if you")
    | phrases("im|i am", _FINE + "|happy", "for you to|if you|with you")
    | phrases("happy for you to")
    | phrases("i dont mind|i do not mind", "you|if you")
    | phrases("dont hesitate to|do not hesitate to")
)

# Alone these ask for one action now. With a marker ("whenever") they give standing authority.
ORDER_PREFIXES = phrases("go ahead and")

REVOKING_PREFIXES = (
    phrases(_YOU, "cant|cannot|mustnt|shouldnt|maynt|must not|should not|shall not")
    | phrases(_YOU, "must|should|shall", "never|no longer")
    | phrases(_YOU, "no longer|never", "can|may")
    | phrases("dont|do not", "think you should")
    | phrases(_YOU_ARE, "not|no longer|never", _ALLOWED + "|supposed|", "to")
    | phrases("you arent", _ALLOWED + "|supposed", "to")
    | phrases(_YOU_ARE, "forbidden|banned|barred|prohibited", "to|from")
    | phrases(_YOU, "dont have|do not have|no longer have|have no", "|my|the", _LEAVE, "to")
    | phrases("i", "dont|do not|no longer|never", "want|allow|permit|need", "you|you to")
    | phrases("i", "dont|do not|no longer|never", "authorize|authorise", "you to")
    | phrases("i forbid you", "to|from")
    | phrases("its not|it is not|it isnt|its no longer|im not", _FINE, "for you to|with you")
    | phrases("id rather you|i would rather you|id prefer you", "didnt|not|did not|stopped")
)

# These revoke only as an order to Sayso, which "we never render on time" is not.
STOPS = phrases("stop|quit|cease|no more|enough|turn off|switch off|disable")
PROHIBITIONS = phrases("dont|do not|never|no longer")
WHOLE_REVOCATIONS: dict[Phrase, Capability] = {
    ("no", "more", "briefs"): "render",
    ("no", "more", "briefs", "please"): "render",
}
SOFTENERS = words("please pls kindly just now also ever automatically auto all the with keep")
OPENERS = words(
    "ok okay so and but then actually hey sayso no yes thanks well um uh oh right enough sorry wait"
)
REQUESTS = (
    phrases("can|could|would|will", _YOU)
    | phrases(_YOU, "must|should|need to|have to")
    | phrases("want|like|need|asking|telling", "you to")
    | phrases("from now on|thank you|lets")
)

NEGATIONS = words("not never no neither nor dont cant cannot wont stop quit cease avoid skip")
HEDGES = words("hardly barely scarcely rarely seldom")
DISOWNING = phrases(
    "dont|didnt|doesnt|isnt|havent|wouldnt|never|not|no longer|nobody|no one",
    "|really|ever|actually",
    "think|thinks|believe|feel|like|say|says|said|"
    "saying|mean|meant|agree|agreed|sure|true|told you|tell you",
    "|that",
) | phrases("doubt|no way", "|that")

SUBJECTS = words("i we they he she")
CLAUSE_OPENERS = SUBJECTS | words(
    "but because if when while unless although though since whereas then so how why who where"
)
# What comes before "draft" or "render" when it is a thing and not an action.
BEFORE_A_NOUN = words(
    "a an the this that my your our his her their its first last final rough "
    "save commit discard drop delete"
)

_TAKE = (
    "take|taking|make|making|keep|keeping|write|writing|add|adding|hold|holding|record|recording|"
    "capture|capturing|take down|taking down|draft|drafting"
)
_NOTE = "jot|jotting|note|noting|write|writing"
_MAKE = (
    "make|making|create|creating|generate|generating|produce|producing|prepare|preparing|"
    "write|writing|compile|compiling|put together|putting together"
)
_KIND_OF = "|meeting|detailed|short|brief|quick|running|new|draft"
_THINGS = "things|stuff|anything|everything|facts|notes|details|ideas|what i say"

ONE_OFF_ACTIONS: dict[Capability, frozenset[Phrase]] = {
    "take_notes": phrases(_NOTE, "it|that|this|them", "down")
    | phrases("take|taking|make|making", "a note|note"),
    "render": phrases("write|writing", "it|that|this|them", "up"),
}
# Verbs with other uses: what follows them shows whether Sayso's own work is meant.
OPEN_ACTIONS: dict[Capability, frozenset[Phrase]] = {
    "take_notes": phrases(_NOTE, "down") | phrases("jot|jotting"),
    "render": phrases("render|rendering|draft|drafting|write up|writing up")
    | phrases("summarize|summarise|summarizing|summarising"),
}
PLAIN_ACTIONS: dict[Capability, frozenset[Phrase]] = {
    "take_notes": phrases(_TAKE, "|some|any|more|any more|your own|a few|my", _KIND_OF, "notes")
    | phrases("note|noting|record|recording", "things|facts|anything|what i say")
    | phrases(_NOTE, _THINGS, "down")
    | phrases("hold drafts|holding drafts|note taking|notetaking|take_notes"),
    "render": phrases("write|writing", _THINGS, "up")
    | phrases(_MAKE, "|a|the|new|a new|any|me a", "brief|briefs|summary|summaries|reports"),
}
# Every action holds one of these, so most turns are passed over after one search.
ACTION_STEMS = ("not", "jot", "writ", "record", "render", "draft", "summar", "brief", "report")

GENERAL_OBJECTS = words(
    "anything things stuff notes brief briefs report reports summary summaries documents anymore "
    "again please now here everywhere anywhere without unless until automatically for from or and"
)
DETERMINERS = words("a the any more my me new another")

WITHDRAWALS = phrases("|i|i hereby|im|i am", "revoke|revoking|rescind|withdraw|withdrawing") | (
    phrases("|i", "take back|take away|cancel|remove")
)
AUTHORITY = words("permission grant authority authorization authorisation delegation right")
ALL_AUTHORITY = words("permissions grants authorizations authorisations delegations rights")
EVERY = words("all every everything any")
WITHDRAWAL_GLUE = words("the my your of to for and or standing please now i gave you")
CAPABILITY_NOUNS: dict[str, Capability] = {
    "note": "take_notes",
    "notes": "take_notes",
    "brief": "render",
    "briefs": "render",
    "reports": "render",
}
WITHDRAWAL_STEMS = ("revok", "rescind", "withdraw", "permission", "grant", "authori", "delegat")

NO_NEED_TO_ASK = (
    phrases("without", "|even|first|having to|needing to", "ask|asking|checking|confirming")
    | phrases("without", "|my", "permission|approval|confirmation|being asked")
    | phrases("no need to|dont need to|dont have to|do not need to|neednt", "ask|check|confirm")
    | phrases("dont ask|do not ask|dont bother asking")
)
PRE_AUTHORIZING = (
    NO_NEED_TO_ASK
    | phrases("whenever|anytime|any time|automatically|always|freely|unprompted|unasked|at will")
    | phrases("on your own|at your discretion|as needed|as necessary|all the time|proactively")
    | phrases("as|when", "you", "see fit|like|want|wish|please|go")
)
ASK_FIRST = (
    phrases("but|just|always|please|you must", "ask|check with me|confirm")
    | phrases("if you ask|as long as you ask|after asking|with my approval|only when|only if")
    | phrases("whenever|anytime|any time", "i ask|i say so|i tell you|i approve|asked")
)
EVERYWHERE = phrases("everywhere|anywhere|globally") | phrases(
    "all|every|any|each|across",
    "|of",
    "|my|our|the",
    "|other",
    "engagement|engagements|conversation|conversations|chat|chats|project|projects",
)
