import io
import json
import threading

import pytest

from chalicelib import telemetry


@pytest.fixture
def published(capsys, monkeypatch):
    monkeypatch.delenv("POWERTOOLS_METRICS_DISABLED", raising=False)
    return lambda: [json.loads(line) for line in capsys.readouterr().out.splitlines() if '"_aws"' in line]


@pytest.fixture
def logged():
    stream = io.StringIO()
    earlier = telemetry.logger.registered_handler.setStream(stream)
    yield lambda: [json.loads(line) for line in stream.getvalue().splitlines()]
    telemetry.logger.registered_handler.stream = earlier


def dimensions(line):
    return sorted(sorted(names) for names in line["_aws"]["CloudWatchMetrics"][0]["Dimensions"])


def test_counts_are_summed_and_written_once_when_the_invocation_ends(published):
    with telemetry.invocation("r1"):
        telemetry.count("Submissions", 2)
        telemetry.count("Submissions", 3)
        assert published() == []
    [line] = published()
    assert (line["Submissions"], line["request_id"], dimensions(line)) == ([5], "r1", [["service"]])


def test_a_metric_is_kept_by_its_dimension_and_in_total(published):
    with telemetry.invocation("r1"):
        telemetry.count("EventsProcessed", 4, type="delivery")
        telemetry.count("EventsProcessed", 1, type="stats")
    lines = published()
    assert {line["type"]: line["EventsProcessed"] for line in lines} == {"delivery": [4], "stats": [1]}
    assert dimensions(lines[0]) == [["service"], ["service", "type"]]


def test_ids_are_fields_and_never_dimensions(published):
    with telemetry.invocation("r1"), telemetry.timed("QueryLatency", "get_rank"):
        telemetry.add_fields(match_id="m1")
    [line] = published()
    assert line["match_id"] == "m1"
    assert dimensions(line) == [["function", "service"], ["operation", "service"], ["service"]]


@pytest.mark.parametrize("samples", [100, 250])
def test_every_duration_is_kept_in_lines_of_at_most_a_hundred(published, samples):
    with telemetry.invocation("r1"):
        for value in range(samples):
            telemetry.milliseconds("QueueLag", value)
    lines = published()
    assert [value for line in lines for value in line["QueueLag"]] == list(range(samples))
    assert all(len(line["QueueLag"]) <= 100 and line["function"] for line in lines)


def test_metrics_are_written_when_the_invocation_fails(published):
    with pytest.raises(KeyError), telemetry.invocation("r1"):
        telemetry.count("Errors")
        raise KeyError
    assert [line["Errors"] for line in published()] == [[1]]


def test_a_metric_outside_any_invocation_is_written_at_once(published):
    telemetry.count("Repairs")
    assert [line["Repairs"] for line in published()] == [[1]]


def test_powertools_variable_turns_metrics_off(published, monkeypatch):
    monkeypatch.setenv("POWERTOOLS_METRICS_DISABLED", "true")
    with telemetry.invocation("r1"):
        telemetry.count("Submissions")
    assert published() == []


def test_logs_carry_the_fields_of_their_own_invocation_only(logged):
    def other():
        with telemetry.invocation("r2"):
            telemetry.logger.warning("other")

    with telemetry.invocation("r1"):
        telemetry.add_fields(contest_id="c1")
        thread = threading.Thread(target=other)
        thread.start()
        thread.join()
        telemetry.logger.warning("mine")
    telemetry.logger.warning("after")
    fields = [(line["message"], line.get("request_id"), line.get("contest_id")) for line in logged()]
    assert fields == [("other", "r2", None), ("mine", "r1", "c1"), ("after", None, None)]
