from xml.etree import ElementTree

import pytest

from benchmarks import report
from benchmarks.chart import chart
from benchmarks.contenders import BASELINE
from benchmarks.results import Measured, Results, read_results
from benchmarks.targets import FIFTHS, conclusion, judge
from sayso.errors import SaysoError


def measured(quantity, trial=False, **subjects):
    runs = {subject: {quantity: figures} for subject, figures in subjects.items()}
    return Measured(machine="a laptop", trial=trial, runs=runs)


def throughput(*sayso):
    rates = measured("turns/s", Sayso=list(sayso), DBOS=[50], LangGraph=[100], asyncpg=[9000])
    return Results(measures={"throughput": rates})


def statuses(results):
    return [verdict.status for verdict in judge(results) if verdict.figure is not None]


def test_the_median_is_held_against_the_faster_peer_and_not_the_ceiling():
    assert statuses(throughput(1, 700, 701)) == ["met"]
    assert statuses(throughput(698, 699, 5000)) == ["missed"]


def test_latency_is_held_against_the_shorter_wait():
    waits = measured("median ms", Sayso=[11], DBOS=[40], LangGraph=[10])
    assert statuses(Results(measures={"latency": waits})) == ["missed"]


def test_everyday_use_is_held_against_the_last_release():
    for rate, status in ((79, "missed"), (80, "met")):
        rates = measured("turns/s", Sayso=[rate], **{BASELINE: [40]})
        assert statuses(Results(measures={"mixed": rates})) == [status]


def test_one_peer_is_not_enough_for_a_verdict():
    rates = measured("turns/s", Sayso=[1000], DBOS=[50])
    assert statuses(Results(measures={"throughput": rates})) == []


@pytest.mark.parametrize(
    ("megabytes", "expected"),
    [
        ((200, 300, 305, 310, 310), ["met", "met"]),
        ((300, 300, 320, 340, 360), ["met", "missed"]),
        ((800, 800, 800, 800, 800), ["missed", "met"]),
    ],
)
def test_the_soak_must_be_small_and_level_after_warming(megabytes, expected):
    soak = measured("peak MB", Sayso=[max(megabytes)])
    soak.runs["Sayso"] |= {fifth: [size] for fifth, size in zip(FIFTHS, megabytes, strict=True)}
    assert statuses(Results(measures={"soak": soak})) == expected


def test_the_last_line_names_what_was_missed():
    line, status = conclusion(throughput(699))
    assert line.startswith("Missed: Turns/s by stream")
    assert status == 1
    assert report.as_text(throughput(699)).splitlines()[-1] == line
    assert conclusion(throughput(1000)) == ("No target was missed. Only 1 of 21 were measured.", 0)


def test_a_failed_check_voids_good_figures():
    results = throughput(5000)
    results.measures["throughput"].fault = "a note was lost"
    line, status = conclusion(results)
    assert statuses(results) == []
    assert "a note was lost" in line
    assert status == 1


def test_a_later_run_replaces_only_what_it_measured(tmp_path):
    file = tmp_path / "results.json"
    file.write_text(report.as_json(throughput(500)))
    results = read_results(file)
    results.record("throughput", measured("turns/s", Sayso=[1000]))
    results.record("sockets", measured("turns/s", Sayso=[499]))
    assert statuses(results) == ["met", "missed"]


def test_a_trial_is_flagged_and_not_mixed_with_full_runs():
    results = throughput(500)
    results.record("throughput", measured("turns/s", trial=True, Sayso=[1000]))
    assert list(results.measures["throughput"].runs) == ["Sayso"]
    assert "trial" in conclusion(results)[0]


def test_another_kind_of_file_is_refused_rather_than_overwritten(tmp_path):
    file = tmp_path / "package.json"
    file.write_text('{"name": "something else"}')
    with pytest.raises(SaysoError, match="does not hold benchmark results"):
        read_results(file)


def test_the_table_and_the_chart_show_the_median():
    results = throughput(900, 1200, 1300)
    assert "| Sayso | 1,200 (900–1,300) |" in report.as_text(results, markdown=True)
    assert "1,200" in [element.text for element in ElementTree.fromstring(chart(results))]
    assert chart(Results(measures={})) is None
