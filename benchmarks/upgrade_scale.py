"""How long the upgrade from record format 1 takes.

python -m benchmarks.upgrade_scale [TURNS]

The rows are generated in SQL: a note and its commit, by turns, in 1,000 engagements. They have
no true hashes, which an upgrade never reads.
"""

import asyncio
import sys
import tempfile
import time
from pathlib import Path
from unittest.mock import patch

from sayso.settings import Settings
from sayso.store import migrate
from sayso.store.database import connect
from tests.support.servers import own_servers

ENGAGEMENTS = 1000

_FILL = """
INSERT INTO engagements (operator, name, admitted, applied)
SELECT 'me', 'room-' || n, {each}, {each} FROM generate_series(1, {engagements}) n;
CREATE TEMPORARY VIEW said AS
SELECT id, seq, (seq + 1) / 2 AS number, 2 - seq % 2 AS version, ''::bytea AS blank,
       format('Crate %s is in the shed', (seq + 1) / 2) AS text,
       json_build_object('padding', repeat('x', 300)) AS body
FROM generate_series(1, {engagements}) id, generate_series(1, {each}) seq;
INSERT INTO turns
SELECT id, seq, seq, 'human', 'me', '/', NULL, 'speech', text, blank, blank, now() FROM said;
INSERT INTO steps SELECT id, seq, 0, true, now(), body, body, blank, blank FROM said;
INSERT INTO replies SELECT id, seq, body, blank FROM said;
INSERT INTO versions
SELECT id, number, version, nullif(version - 1, 0), 'note', (ARRAY['held', 'committed'])[version],
       text, false, NULL, NULL, NULL, 'human', 'me', NULL, id, seq, 0, now(), blank
FROM said;
ALTER TABLE items DISABLE TRIGGER recall_added;
INSERT INTO items
SELECT id, number, 'me', 2, 'note', 'committed', text, false, NULL, NULL, NULL, NULL, seq, '/',
       now(), number, number
FROM said WHERE version = 2;
ALTER TABLE items ENABLE TRIGGER recall_added
"""


async def main(folder: Path, turns: int) -> None:
    settings = Settings(data_dir=folder, database_url=None, redis_url=None)
    async with own_servers(settings) as urls:
        released = dict(list(migrate.shipped().items())[:2])
        with patch.object(migrate, "shipped", lambda: released):
            await migrate.migrate(urls.database)
        db = await connect(urls.database)
        await db.execute(_FILL.format(engagements=ENGAGEMENTS, each=turns // ENGAGEMENTS))
        stored = await db.fetchval("SELECT count(*) FROM turns")
        await db.close()
        began = time.perf_counter()
        await migrate.migrate(urls.database)
        print(f"{stored:,} turns upgraded in {time.perf_counter() - began:.1f} s")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        asyncio.run(main(Path(scratch), int(sys.argv[1]) if sys.argv[1:] else 1_000_000))
