import pytest

from sayso.files.spool import Source, spooled


@pytest.fixture
def read(tmp_path):
    def read(name, content=None, **options):
        path = tmp_path / name
        if content is not None:
            path.write_bytes(content if isinstance(content, bytes) else content.encode())
        with spooled(Source(path, **options)) as spool:
            read.remarks = spool.remarks
            read.sources = [note.source for note in spool]
            read.topics = [note.topic for note in spool]
            return [note.text for note in spool]

    return read
