"""Every verb, in one place. Its stream and its worker follow from its name."""

from typing import Any

from sayso.handlers import (
    affirm,
    change,
    commit,
    converse,
    decline,
    erase,
    flag,
    hold,
    import_notes,
    keep_both,
    lists,
    members,
    propose,
    reads,
    remove,
    render,
    replace,
    restore,
    revoke,
    split,
    topics,
    undo,
)
from sayso.handlers.entry import Entry
from sayso.handlers.needs import described, in_view, its_target, later_notes, nothing
from sayso.handlers.readings import Readings
from sayso.schemas import intents as i
from sayso.schemas.base import Verb

ENTRIES: dict[Verb, Entry[Any]] = {}
_readings = Readings(ENTRIES)

_hold = Entry(i.Hold, hold.decide, hold.needs, hold.seeks, agents=True, role="reader")
_remove = Entry(i.Remove, remove.decide, its_target, described)
_flag = Entry(i.Flag, flag.decide, its_target, described, role="editor")
_owners_flag = Entry(i.Flag, flag.decide, its_target, described, role="owner")
_READS: dict[str, Any] = {"agents": True, "writes": False, "role": "reader"}
_EDITOR: dict[str, Any] = {"role": "editor"}

ENTRIES |= {
    "add_knowledge": _hold,
    "remember_about_me": _hold,
    "propose_revision": Entry(i.ProposeRevision, propose.decide, propose.needs, agents=True),
    "import_notes": Entry(i.ImportNotes, import_notes.decide, import_notes.needs),
    "commit_assertion": Entry(i.Commit, commit.decide, commit.needs, described, **_EDITOR),
    "change_assertion": Entry(i.Change, change.decide, its_target, change.seeks),
    "discard_held": _remove,
    "retract_assertion": _remove,
    "restore_assertion": Entry(i.Restore, restore.decide, its_target, restore.seeks, **_EDITOR),
    "replace_assertion": Entry(i.Replace, replace.decide, replace.needs, described, **_EDITOR),
    "split_assertion": Entry(i.Split, split.decide, split.needs),
    "pin_assertion": _flag,
    "scope_assertion": _owners_flag,
    "secret_assertion": _owners_flag,
    "expire_assertion": Entry(i.Expire, flag.expire, its_target, described),
    "file_assertion": Entry(i.File, topics.file, topics.file_needs, described),
    "rename_topic": Entry(i.RenameTopic, topics.rename, topics.rename_needs, **_EDITOR),
    "keep_both": Entry(i.KeepBoth, keep_both.decide, keep_both.needs),
    "undo": Entry(i.Undo, undo.decide, undo.needs),
    "erase": Entry(i.Erase, erase.decide, erase.needs, described, role="owner"),
    "set_member": Entry(i.SetMember, members.decide, members.needs, role="reader"),
    "revoke_delegation": Entry(i.Revoke, revoke.decide, its_target, role="owner"),
    "render": Entry(i.Render, render.decide, render.needs, role="reader"),
    "affirm": Entry(i.Affirm, affirm.decide, affirm.needs, role="reader"),
    "decline": Entry(i.Decline, decline.decide, in_view, role="reader"),
    "confirm_reading": Entry(
        i.ConfirmReading,
        _readings.decide,
        _readings.needs,
        _readings.seeks,
        agents=True,
        role="reader",
    ),
    "recall": Entry(i.Recall, reads.recall, later_notes, lambda command: command, **_READS),
    "orient": Entry(i.Orient, reads.orient, reads.orient_needs, **_READS),
    "history": Entry(i.History, reads.history, reads.history_needs, described, **_READS),
    "show_grants": Entry(i.Show, reads.grants, nothing, **_READS),
    "show_held": Entry(i.Show, lists.tray, nothing, **_READS),
    "list_notes": Entry(i.ListNotes, lists.notes, later_notes, lambda command: command, **_READS),
    "show_topics": Entry(i.Show, topics.show, topics.show_needs, **_READS),
    "show_changes": Entry(i.Changes, lists.changes, nothing, lambda command: command, **_READS),
    "show_more": Entry(i.Show, lists.more, nothing, **_READS),
    "show_brief": Entry(i.Show, lists.brief, lists.brief_needs, **_READS),
    "help": Entry(i.Show, converse.help_, nothing, **_READS),
    "general_conversation": Entry(i.Converse, converse.decide, nothing, **_READS),
}
