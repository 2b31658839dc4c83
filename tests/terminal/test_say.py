import json

from tests.support.terminal import Terminal

HOSTILE = "[bold red]Gate[/] :smile: \x1b]0;title\x07\x1b[2J \x9b31m \u202eevil"


async def test_one_run_answers_the_question_of_the_last(product, terminal):
    await product.say("Fenwick watered June 28")
    await product.say("commit 1")
    asked = await terminal.run("say", "change", "1", "to", "June 27", "--json")
    assert json.loads(asked.out)["outcome"] == "asked"
    answered = await terminal.run("say", "yes")
    assert (answered.code, answered.err) == (0, "")
    assert "Updated 1" in answered.out


async def test_the_tray_is_a_table_in_which_text_stays_text(product, terminal):
    await product.say(HOSTILE, "garden", form="note")
    shown = await terminal.run("say", "show held items", "--engagement", "garden")
    assert r"│ 1 │ [bold red]Gate[/] :smile: \x1b]0;title\x07\x1b[2J \x9b31m evil" in shown.out
    assert shown.out.count("Gate") == 1
    assert not set(shown.out) & set("\x1b\x07\x9b\u202e")


async def test_more_goes_on_from_where_the_table_stopped(product, terminal):
    notes = [{"text": f"Box {n}.", "source": f"loft.md:{n}"} for n in range(1, 24)]
    await product.say(json.dumps(notes), form="import")
    first, rest = [(await terminal.run("say", words)).out for words in ("show held", "more")]
    assert "loft.md:20" in first and "3 more" in first
    assert [(first + rest).count(note["text"]) for note in notes] == [1] * len(notes)


async def test_an_erasure_takes_the_history_of_what_was_typed(product, terminal):
    history = terminal.data_dir / "chat-history"
    history.write_text("+The safe code is 4417\n")
    await product.say("The safe code is 4417")
    await terminal.run("say", "erase 1 for good")
    assert history.exists()
    assert "Erased 1" in (await terminal.run("say", "yes")).out
    assert not history.exists()


async def test_days_are_those_of_the_terminals_zone(product, terminal):
    await terminal.run("say", "The glazier comes tomorrow", TZ="Pacific/Kiritimati")
    assert await product.pool.fetchval("SELECT time_zone FROM turns") == "Pacific/Kiritimati"


async def test_a_locale_that_cannot_print_a_note_spells_it_out(product, terminal):
    await product.say("Café 猫", form="note")
    shown = await terminal.run("say", "show held items", PYTHONIOENCODING="ascii")
    assert (shown.code, shown.err) == (0, "")
    assert r"Caf\xe9 \u732b" in shown.out


async def test_a_failed_turn_exits_non_zero(product, terminal):
    await product.pool.execute("ALTER TABLE versions ADD CONSTRAINT broken CHECK (false)")
    failed = await terminal.run("say", "Fenwick watered June 28", "--json")
    assert (failed.code, json.loads(failed.out)["outcome"]) == (1, "failed")


async def test_with_no_server_it_says_what_to_run(tmp_path):
    result = await Terminal(tmp_path).run("say", "hello")
    remedy = f"start one with `sayso serve --data-dir {tmp_path}`"
    assert result == (1, "", f"sayso: no server is running: {remedy}\n")
