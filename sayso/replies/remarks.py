"""Help, small talk, and what Sayso cannot do."""

from sayso.schemas.results import Remarked

_REMARKS = {
    "help": (
        "Tell me something and I hold it as a numbered draft. Nothing is saved until you say so.\n"
        "  “show held items” lists the drafts\n"
        "  “commit 1” saves one, and “commit all” saves them all\n"
        "  “change 1 to June 27” edits one\n"
        "  “discard 2” drops one, and “forget 1” retracts a saved note\n"
        "  “undo” takes back your last change, and “erase 1 for good” removes its words\n"
        "  “replace 1 with it” puts a draft in place of a saved note that it outdates\n"
        "  “show saved notes” lists them, and “pin 1” puts one first for your assistants\n"
        "  “put 1 to 3 under Medicines” files them, and “1 has ended” ends one\n"
        "  “you can take notes” lets me and your agents hold drafts unprompted\n"
        "  “make a handover” writes up what is true now, and “what changed?” lists changes\n"
        "Ask a question and I answer from what is saved. “Where were we?” sums things up."
    ),
    "greeting": "Hello. Tell me something to hold, or ask about what you have saved.",
    "thanks": "You're welcome.",
    "farewell": "Goodbye. Whatever is held will wait for you.",
    "doubt": "No hurry. Nothing has changed.",
    "restraint": "All right, I have left it as it is.",
    "hypothetical": (
        "That is your call, and I have done nothing. Committing saves a draft and discarding"
        " drops it; either way the record keeps every version. “Show held items” lists them."
    ),
    "how_to": (
        "I have done nothing. Say it as a command, with the note's number: “commit 1”,"
        " “change 1 to …”, “discard 1”, or “undo”. “Help” lists more."
    ),
    "unclear_exception": (
        "I could not tell which to leave out, so nothing changed. Give its number:"
        " “save all but 2”."
    ),
    "merge": (
        "I can't merge notes, so nothing changed. Give one the whole text with “change 1 to …”,"
        " and discard the other."
    ),
    "reorder": (
        "Each note keeps its number and its engagement, so nothing changed. “Put 3, 1 and 2 under"
        " Release” sets their order in a topic."
    ),
    "organise": (
        "I have no tags or colours, so nothing changed. The nearest is a topic: say “put 1 to 3"
        " under Medicines”."
    ),
    "share": (
        "I can't send or print notes, so nothing changed. “Make a brief” writes them up, and"
        " `sayso export` puts them in a file."
    ),
    "invite": (
        "Nothing changed. To share this engagement, the owner makes an invitation: under Members"
        " on the page, or with `sayso share invite`. Members, or `sayso share`, is also where to"
        " see who is in it, change a role, remove someone or leave."
    ),
    "alarm": "I set no alarms, so nothing changed. I can hold a note with the day in it.",
    "rewrite": (
        "I never reword your notes, so nothing changed. Give the new words with “change 1 to …”."
    ),
    "unsupported": (
        "I can't do that with notes, so nothing changed. I can save, change, discard, restore,"
        " list and pin them: say “help”."
    ),
    "request": "I can't do that: I only keep notes. To hold it as one, start with “note:”.",
    "other": (
        "I held nothing from that, and nothing has changed. Start with “note:” to hold something,"
        " or say “help”."
    ),
    "idle_yes": "All right. That yes answered no question, so nothing has changed.",
    "idle_no": "All right. Nothing has changed, and whatever was held is still held.",
}


def remarked(event: Remarked) -> str:
    return _REMARKS[event.topic]
