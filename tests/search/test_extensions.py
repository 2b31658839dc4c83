"""Search with and without the extensions that it can use."""

import asyncpg
import pytest


@pytest.fixture
async def without_pgvector(pool):
    await pool.execute("DROP EXTENSION vector CASCADE")


@pytest.mark.usefixtures("without_pgvector")
async def test_words_serve_until_pgvector_comes(notebook):
    await notebook.save("Our dog is called Biscuit", "The boiler leaks")
    assert await notebook.answers("what about the boiller?") == [2]
    assert await notebook.shown("what is my pet's name?") == []

    await notebook.index_everything()
    assert await notebook.shown("what is my pet's name?") == [1]


@pytest.mark.usefixtures("without_pgvector")
async def test_a_role_that_may_not_install_pgvector_goes_without(pool):
    async with pool.acquire() as connection, connection.transaction():
        await connection.execute("SET LOCAL ROLE pg_read_all_data")
        await connection.execute("SELECT recall_extend()")
        assert not await connection.fetchval("SELECT vectors FROM recall_features")
        with pytest.raises(asyncpg.InsufficientPrivilegeError):
            await connection.execute("CREATE EXTENSION vector")


async def test_exact_words_serve_without_trigrams(notebook, pool):
    await pool.execute("DROP EXTENSION pg_trgm CASCADE")
    await notebook.save("The boiler leaks")
    assert await notebook.shown("does the boiler leak, Zyxxo?") == [1]
