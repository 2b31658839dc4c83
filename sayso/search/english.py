"""The English words that search's rules go by, folded as `terms.fold` leaves them."""


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


# They shape a question or a sentence, and name nothing that a note would have to mention.
LIGHT = _words("""
    whats whens whos wheres hows whys im ive id dont doesnt didnt isnt hasnt havent cant wont will
    would can could might must may shall please know knows remember tell many much long often get
    gets got getting put take takes use uses using go goes going need needs like happen happens
    happened up out off down ok okay good stuff thing things kind sort ever every usually
    normally exactly currently still now anything something anyone anybody someone called named
    mean means say said us one moment nowadays supposed meant wrong previously earlier used
    originally
""")
ASKS_FOR = r"""
    (?P<figure> \bhow\ (?:much|many|old|hot|far)\b
              | \b(?:what|which)\ (?:\w+\ )?(?:dose|size|number|version|weight)\b )
    | (?P<time> \bwhat\ time\b ) | (?P<moment> ^when | \b(?:what|which)\ (?:day|date)\b )
    | (?P<name> ^who | ^where )
"""
A_MOMENT = r"""
    every | after | before | until | till | when | once | week | month | year | daily | spring
    | summer | autumn | fall | winter | morning | evening | night | bedtime | dawn | dusk
    | breakfast | lunch | dinner | christmas | easter
"""
NEGATIONS = _words("no not never nobody nothing without dont doesnt didnt isnt hasnt cant wont")
VERBS_OF_A_SENTENCE = _words("is are am was were has have had will does did can")
ARTICLES = _words("a an the my our of for")
PREPOSITIONS = _words("in at on to from near")
THIRD_PERSON = _words("she he her him his")
ADDITION = r"\b(?:also|as well|another|too\W*$|tambien|auch|aussi)"
WHOLE = _words("all list show give everything whole full current regular notes taking taken doing")
"""With these, a question asks for all of something."""
TITLES = _words("mr mrs ms miss dr")
KIN = _words("""
    mum mom mother dad father son daughter brother sister wife husband aunt uncle grandma grandad
    grandpa gran nan niece nephew cousin
""")

WEEKDAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
DAYS = _words("today tomorrow yesterday tonight") | {*WEEKDAYS, *(f"{day}s" for day in WEEKDAYS)}
MONTHS = _words("""
    january february march april may june july august september october november december
    jan feb apr jun jul aug sep sept oct nov dec
""")
NUMBERS = _words("""
    one two three four five six seven eight nine ten eleven twelve fifteen twenty thirty forty
    fifty sixty seventy eighty ninety hundred thousand million half once twice noon midnight
    first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth thirteenth
    fourteenth fifteenth sixteenth seventeenth eighteenth nineteenth twentieth thirtieth
""")

UNITS = _words("tablets pills capsules drops puffs units times mins minutes hours euros pounds")
# The number after one of these says which thing is meant, not how much of it there is.
LABELS = _words("""
    flat apartment apt room unit plot floor bay chapter figure table section ticket issue invoice
    order experiment batch phase site lot house line bus module lecture
""")
# A thing has one of these, so another value takes the place of the first.
ONE_AT_A_TIME = _words("""
    password passphrase code pin name address email username colour color favourite favorite url
    manager boss live lives work works based drive drives hosted written
""")

# Within a line, each word or each group of synonyms rules out the others.
_RIVALS = """
    mum/mom/mother/mam dad/father son daughter brother sister wife/missus husband aunt/auntie uncle
    grandma/grandmother/granny/nan/gran grandpa/grandfather/grandad niece nephew cousin

    front back/rear side

    top/upper/upstairs bottom/lower/downstairs

    left right

    north south east west

    morning afternoon evening/night/dusk

    breakfast lunch dinner/supper

    open/opens/opening close/closes/closing/shut/shuts

    first second third

    prod/production/live staging dev/development/local
"""
RIVALS = {
    word: _words(line.replace("/", " ")) - set(synonyms.split("/"))
    for line in _RIVALS.split("\n\n")
    for synonyms in line.split()
    for word in synonyms.split("/")
}
