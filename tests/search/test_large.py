"""Engagements with more notes than one search reads."""

from sayso.search import index, keywords


async def test_words_find_a_note_deep_in_the_queue(open_notebook, pool):
    notebook = await open_notebook(models="none")
    await notebook.save("RENÉE hosted two parties", "冰箱里有鸡蛋", "Паспорт в сейфе")
    await notebook.save(*(f"Invoice {n} was paid" for n in range(5 * index.BACKLOG)))

    assert await notebook.answers("what about renee's party?") == [1]
    assert await notebook.answers("鸡蛋") == [2]
    assert await notebook.answers("паспорт") == [3]
    assert await pool.fetchval("SELECT count(*) FROM recall_queue") > index.BACKLOG


async def test_meaning_finds_the_newest_note_of_a_long_backlog(notebook, pool):
    await notebook.save(*(f"Parcel {n} was sent" for n in range(2 * index.BACKLOG)))
    await notebook.save("Our dog is called Biscuit")

    assert await notebook.answers("what is my pet's name?") == [notebook.last]
    assert await pool.fetchval("SELECT count(change) FROM recall_notes") < 100


async def test_an_old_note_with_two_common_words_is_found(open_notebook, pool):
    notebook = await open_notebook(models="none")
    await notebook.save("Ola paid the invoice")
    await notebook.save(*["Ola rang", "An invoice came"] * (keywords.READ_PER_TERM + 50))
    await notebook.index_everything()
    assert (await notebook.answers("Ola's invoice"))[0] == 1


async def test_the_graph_keeps_engagements_apart(open_notebook, pool):
    large, neighbour = await open_notebook("large"), await open_notebook("neighbour", "bo")
    small = await open_notebook("small")
    await small.save("The cat is named Juniper")
    await large.save("The cat is named Juniper", number=index.ALL_COMPARED + 1)
    await large.save(*(f"Invoice {n} was paid" for n in range(index.NEWEST_COMPARED + 1)))
    await neighbour.save(
        *(f"My pet {n} has no name" for n in range(150)), number=index.ALL_COMPARED + 1
    )
    await large.index_everything()

    assert await small.answers("what is my kitten called?") == [1]
    assert await large.answers("what is my kitten called?") == [index.ALL_COMPARED + 1]
