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
    assert (
        r"│ 1 │ [bold red]Gate[/] :smile: \x1b]0;title\x07\x1b[2J \x9b31m \u202eevil" in shown.out
    )
    assert shown.out.count("Gate") == 1
    assert not set(shown.out) & set("\x1b\x07\x9b\u202e")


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
