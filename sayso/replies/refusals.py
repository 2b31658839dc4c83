"""Why something was not done, and what to do instead."""

from sayso.replies.phrases import numbers, series
from sayso.replies.quoting import quoted
from sayso.schemas import limits
from sayso.schemas.results import DRAFTS_WAITING, Reason, Refused

_WHY: dict[Reason, str] = {
    "not_human": "Only the operator can decide that. An agent may read, and propose under a grant.",
    "not_a_member": "You are no longer a member here, so nothing was done.",
    "as_reader": "As a reader you can ask and make briefs, but not write, so nothing changed.",
    "as_contributor": (
        "As a contributor you can hold drafts, change your own and propose changes. The owner or"
        " an editor decides the rest, so nothing changed."
    ),
    "as_editor": "Only the owner can do that, so nothing changed.",
    "no_such_member": "Nobody of that name is a member, so nothing changed.",
    "no_authority": (
        "Nothing was held: no grant lets an agent take notes here. To ask for one, send"
        " “You can take notes”. It is held until the operator commits it."
    ),
    "out_of_reach": (
        "This token reads saved notes and the tray. What was changed, discarded or retracted is"
        " for the operator alone."
    ),
    "request_waits": (
        "Nothing was held: your request for that authority{as_n} already waits for the operator."
    ),
    "too_many_waiting": (
        f"Nothing was held: you have {DRAFTS_WAITING} drafts waiting here, which is the most that"
        " one agent may. Try again once the operator has reviewed some."
    ),
    "turned_down": "Nothing was held: the operator lately turned that down{as_n}.",
    "hidden_text": "Nothing was written. Send it again without them.",
    "is_a_secret": "{n} is a secret, which no agent may read or propose changing.",
    "no_topic": "There is no such topic, so nothing changed. “Show topics” lists them.",
    "bad_topic": (
        f"A topic needs a new name of up to {limits.TOPIC_CHARS} characters, so nothing changed."
    ),
    "no_day": "I can't tell which day that is, so nothing changed. Try “1 expires on 3 March”.",
    "no_pair": "I know of no unsettled pair there, so nothing changed.",
    "already_held": "{n} {is} still held.",
    "already_erased": "{n} {is} erased, and that cannot be undone.",
    "already_so": "{n} {is} that way already, so nothing changed.",
    "not_saved": "{n} is not a saved note, so there is nothing to replace.",
    "elsewhere": "That note belongs to another engagement, and can be changed only there.",
    "stale": "{n} {is} no longer at the version that you named, so I left {it} alone.",
    "proposal_needs_number": (
        "{n} would change what is saved, so {it_is} still held. Commit each by its own number."
    ),
    "one_at_a_time": "{n} would change what is saved too, so {it_is} still held for now.",
    "is_a_grant": "{n} {is} standing authority, and that is only for notes.",
    "is_a_proposal": "{n} {is} about a saved note, and can only be committed or discarded.",
    "no_brief": "There is no brief yet. Say “make a brief”.",
    "no_such_turn": "No earlier turn has that number, so nothing was erased.",
    "no_more": "There is no more to show.",
    "no_old_one": "I can't tell which saved note that replaces. Say, for one, “9 replaces 4”.",
    "one_sentence": "{n} is a single sentence, so there is nothing to split.",
    "nothing_to_undo": "There is nothing of yours to undo here.",
    "moved_since": "{n} {is} no longer as that turn left {it}, so nothing was undone.",
    "gone_for_good": "Erasing cannot be undone, so nothing changed.",
    "authority_stays": "Authority is never brought back. To give it again, say the grant anew.",
    "missing": "There is no item {n}.",
    "already_committed": "{n} {is} already saved.",
    "already_discarded": "{n} {is} already discarded.",
    "already_retracted": "{n} {is} already retracted.",
    "nothing_held": "Nothing is held for that to act on.",
    "no_match": "No note fits that description, so nothing changed. Try its number.",
    "no_position": "That doesn't match how many there are, so I left them. Try their numbers.",
    "no_subject": "I can't tell which item you mean, so nothing changed. Give its number.",
    "too_many": "That takes in too many items to be sure of. Use their numbers, or say “all”.",
    "too_many_commands": (
        f"That is more than {limits.COMMANDS_PER_TURN} commands in one turn, so I ran none."
    ),
    "too_long": f"That would take {{n}} past {limits.TEXT_CHARS} characters, so it is unchanged.",
    "changed_unseen": "{n} changed since you last looked, so I left {it} alone.",
    "arrived_unseen": "{n} arrived since you last looked, so {it_is} still held.",
    "unsettled": "I skipped {what}, because the step before it is not settled.",
    "grant_needs_number": "{n} {is} standing authority, so {it_is} still held. Say “commit {n}”.",
    "grant_stands": "{n} is a standing grant and can't be edited. Say “revoke {n}” and grant anew.",
    "not_a_grant": "Those words give no grant, so {n} is unchanged. To drop it, say “discard {n}”.",
    "is_a_note": "Only a grant can be revoked. To take back {n}, say “retract {n}”.",
    "nothing_to_revoke": "There is nothing to revoke: no such grant stands or is held.",
    "nothing_saved": "Nothing is saved yet, so there is nothing to put in a brief.",
    "same_text": "{n} already says that, so nothing changed.",
    "old_words_absent": "{n} does not have the words that you want to replace.",
    "expired": "That question expired after ten minutes, so I did nothing. Please ask again.",
    "moved": "{n} changed after I asked, so I did nothing.",
}


def refused(event: Refused) -> str:
    several = len(event.numbers) > 1
    which = numbers(event.numbers) if event.numbers else ""
    if limits.LARGEST_NUMBER in event.numbers:
        which = which.replace(str(limits.LARGEST_NUMBER), "with so high a number")
    slots = {
        "n": which,
        "as_n": f" (number {which})" if which else "",
        "what": which or "the next command",
        "is": "are" if several else "is",
        "it": "them" if several else "it",
        "it_is": "they are" if several else "it is",
    }
    current = [f"  {card.display_number}. {quoted(card.content)}" for card in event.cards]
    first = f" That was done by {series(event.by)}." if event.by else ""
    return "\n".join([_WHY[event.reason].format_map(slots) + first, *current])
