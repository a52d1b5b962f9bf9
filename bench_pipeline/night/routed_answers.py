"""A router entry's answers for a night, from those that its entries have stored."""

from dataclasses import replace
from typing import NamedTuple

from bench_pipeline.config.entries import Entry
from bench_pipeline.generation.work import text_row
from bench_pipeline.languages.replies import cut_at_stop
from bench_pipeline.night.context import Night
from bench_pipeline.night.router_training import measure
from bench_pipeline.routing.entry import Route, routable, routed_notice, routes
from bench_pipeline.tables.generation import TEXTS, GenerationRow, NoticeRow
from bench_pipeline.tables.routing import RouterCallRow


class Routed(NamedTuple):
    generations: list[GenerationRow]
    router_calls: list[RouterCallRow]
    notices: list[NoticeRow]


def routed_answers(night: Night, entry: Entry) -> Routed:
    assert entry.router
    found: list[Route] = []
    for suite in night.project.config.suites_of(entry):
        offered = measure(night, suite, entry.members, entry.router.policy == "cascade")
        found += routes(routable(offered, entry), entry)
    calls = [call for route in found for call in route.calls(entry)]
    return Routed(_answers(night, entry, found), calls, [routed_notice(night.day, entry)])


def _answers(night: Night, entry: Entry, found: list[Route]) -> list[GenerationRow]:
    """An answer is graded under its entry's `stop`, and a router has none of its own."""
    stops = {each.id: each.stop for each in entry.members if each.stop}
    rows = [route.answer(entry) for route in found]
    uncut = {n: last for n, route in enumerate(found) if (last := route.called[-1]).entry in stops}
    if uncut:
        texts = night.warehouse.find_all(TEXTS, {row.text_digest for row in uncut.values()})
        cut = [cut_at_stop(texts[row.text_digest].text, stops[row.entry]) for row in uncut.values()]
        night.warehouse.add(TEXTS, map(text_row, cut))
        for n, text in zip(uncut, cut, strict=True):
            rows[n] = replace(rows[n], text_digest=text_row(text).text_digest)
    return rows
