import pytest

from termwise.base.errors import InputError, NotFoundError
from termwise.engines import selection
from termwise.engines.models import catalogue, library
from termwise.text.languages import Pair

DEFAULT, STAND_IN, OLD = "hy-mt3-1.8b", catalogue.with_role("stand-in").name, "smollm2-1.7b"
ENGINE = "llamacpp"


async def test_the_stand_in_is_announced_and_remembered_until_a_pull(hub):
    for _ in range(2):
        assert f"{STAND_IN} stands in" in (await selection.select(None, ENGINE)).notice
    assert hub.downloads == [DEFAULT, STAND_IN]
    with pytest.raises(NotFoundError):
        await selection.select(DEFAULT, ENGINE)
    hub.refused.clear()
    selection.pull(None, ENGINE)
    chosen = await selection.select(None, ENGINE)
    assert (chosen.model.name, chosen.notice, chosen.is_named) == (DEFAULT, "", False)


async def test_the_old_stand_in_stays_until_the_better_one_is_pulled(hub):
    selection.pull(OLD, ENGINE)
    library.remember_stand_in()
    chosen = await selection.select(None, ENGINE)
    assert chosen.model.name == OLD and f"`termwise models pull {STAND_IN}`" in chosen.notice
    with pytest.raises(InputError, match=f"{OLD} does not know German: .*{STAND_IN}"):
        await selection.select(None, ENGINE, Pair("en", "de"))
    assert hub.downloads == [OLD]
    selection.pull(STAND_IN, ENGINE)
    chosen = await selection.select(None, ENGINE)
    assert chosen.model.name == STAND_IN and "better" not in chosen.notice


async def test_a_model_at_hand_that_knows_the_pair_is_preferred(hub, monkeypatch):
    finnish = catalogue.Model("finnish", "owner/finnish", languages=("en", "fi"))
    known = [*catalogue.catalogue(), finnish]
    monkeypatch.setattr(catalogue, "catalogue", lambda: known)
    for name in (STAND_IN, "finnish"):
        selection.pull(name, ENGINE)
    for target, expected in (("fi", "finnish"), ("pt-BR", STAND_IN)):
        assert (await selection.select(None, ENGINE, Pair("en", target))).model.name == expected


async def test_nothing_is_downloaded_that_does_not_know_the_pair(hub):
    with pytest.raises(InputError, match="Zulu: no model of the catalogue"):
        await selection.select(None, ENGINE, Pair("en", "zu"))
    with pytest.raises(InputError, match=f"Finnish: use {DEFAULT}, with"):
        await selection.select(None, ENGINE, Pair("fi", "en"))
    assert hub.downloads == [DEFAULT]


async def test_only_a_named_model_may_try_a_language_that_it_does_not_know(hub, monkeypatch):
    unnamed, pair = await selection.select(None, ENGINE), Pair("en-GB", "fi")
    selection.check_languages(unnamed, Pair("en-GB", "de-CH"))
    with pytest.raises(InputError, match="does not know Finnish"):
        selection.check_languages(unnamed, pair)
    selection.check_languages(await selection.select(STAND_IN, ENGINE, pair), pair)
    monkeypatch.setenv("TERMWISE_MODEL", STAND_IN)
    selection.check_languages(await selection.select(None, ENGINE, pair), pair)
