"""The manual says what the product does."""

import re
from pathlib import Path

import pytest

from sayso.settings import Settings
from tests.support.process import Serve, sayso

ROOT = Path(__file__).parent.parent
PAGES = [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")]


async def test_the_readme_transcript_is_what_a_new_server_says(data_dir):
    [transcript] = re.findall(r"```transcript\n(.*?)```", (ROOT / "README.md").read_text(), re.S)
    exchanges = [part.split("\n", 1) for part in re.split(r"^> ", transcript, flags=re.M)[1:]]
    assert len(exchanges) == 6
    async with Serve(data_dir) as server:
        for said, answer in exchanges:
            assert (await sayso("say", said, env=server.env)).out == answer


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    links = re.findall(r"\]\((?!https?:)([^)#\s]*)(?:#([^)]+))?\)", page.read_text())
    for path, anchor in links:
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(), re.M)
            assert anchor in [re.sub(r"[^\w -]", "", h.lower()).replace(" ", "-") for h in headings]


def test_every_setting_is_listed():
    listed = (ROOT / "docs" / "configuration.md").read_text()
    for name, field in Settings.model_fields.items():
        assert f"`{field.validation_alias or f'SAYSO_{name.upper()}'}`" in listed
