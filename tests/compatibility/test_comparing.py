"""The comparisons fail on what would break a program, and on nothing else."""

import json
from functools import reduce
from operator import getitem

import pytest

from tests.compatibility import fixture
from tests.compatibility.replies import ANY_TIME, differences
from tests.compatibility.schemas import breaks, operations

GONE = object()
TOP = ("paths", "/api/v1/leaderboard/top", "get")
SCHEMAS = ("components", "schemas")
KEY_BODY = (*SCHEMAS, "KeyBody")
ENTRY = (*SCHEMAS, "Entry")
LIMIT = (*TOP, "parameters", 6)


def breaks_after(*edits):
    """Each edit is a path into the released OpenAPI document, and then the new value."""
    released, edited = (fixture.read("surface/openapi.json") for _ in range(2))
    for *path, last, value in edits:
        parent = reduce(getitem, path, edited)
        if value is GONE:
            del parent[last]
        else:
            parent[last] = value
    return breaks(operations(released), operations(edited))


@pytest.mark.parametrize(
    ("edit", "complaint"),
    [
        ((*TOP, GONE), "GET /api/v1/leaderboard/top: is gone"),
        ((*TOP, "responses", "200", GONE), "reply 200: is gone"),
        ((*LIMIT, GONE), "query limit: is gone"),
        ((*LIMIT, "required", True), "query limit: required was unset"),
        ((*LIMIT, "schema", "maximum", 999), "maximum was 1000"),
        ((*LIMIT, "schema", "default", 10), "default was 100"),
        ((*KEY_BODY, "properties", "name", GONE), "body > name: is gone"),
        ((*KEY_BODY, "properties", "name", {"type": "integer", "default": None}), "name: types was"),
        ((*KEY_BODY, "required", ["role", "name"]), "name: required was unset"),
        ((*SCHEMAS, "Operator", "enum", ["best", "sum"]), "body > operator: values was"),
        ((*SCHEMAS, "PerRule", "properties", "points", GONE), "(per) > points: is gone"),
        ((*ENTRY, "properties", "playerName", GONE), "entries > [] > playerName: is gone"),
        ((*ENTRY, "properties", "rank", "type", "string"), "rank: returnedTypes was"),
        ((*ENTRY, "required", []), "rank: alwaysReturned was"),
    ],
)
def test_a_breaking_change_to_the_api_is_named(edit, complaint):
    assert any(complaint in line for line in breaks_after(edit))


def test_a_new_request_field_must_be_optional():
    added = (*KEY_BODY, "properties", "owner", {"type": "string"})

    assert breaks_after(added) == []
    assert breaks_after(added, (*KEY_BODY, "required", ["role", "owner"])) == [
        "POST /api/v1/keys > body > owner: is new and required"
    ]


def test_the_api_may_grow():
    assert (
        breaks_after(
            ("paths", "/new", {"get": {"operationId": "new", "responses": {}}}),
            (*LIMIT, "schema", "maximum", 2000),
            (*KEY_BODY, "required", []),
            (*ENTRY, "properties", "clan", {"type": "string"}),
            (*SCHEMAS, "Operator", "enum", ["best", "latest", "sum", "mean"]),
        )
        == []
    )


def test_a_schema_may_be_renamed():
    text = (fixture.RELEASED / "surface" / "openapi.json").read_text()
    renamed = text.replace('"Entry"', '"Row"').replace('/Entry"', '/Row"')

    assert renamed != text
    assert breaks(operations(json.loads(text)), operations(json.loads(renamed))) == []


def test_a_table_may_not_be_renamed():
    released, edited = (fixture.read("surface/template.json") for _ in range(2))
    resources = edited["Resources"]["members"]
    resources["MainTable"] = resources.pop("DataTable")
    resources["TailTable"]["TableName"] = "cold"

    assert [line.partition(" was ")[0] for line in breaks(released, edited)] == [
        "Resources > DataTable: is gone",
        "Resources > TailTable: TableName",
    ]


@pytest.mark.parametrize(
    ("released", "today"),
    [
        ({"rank": 1}, {"rank": 2}),
        ({"rank": None}, {}),
        ({"exact": True}, {"exact": 1}),
        ([1, 2], [2, 1]),
        ([1], [1, 2]),
        ([{"a": {"b": 1}}], [{"a": {"b": "1"}}]),
        ({"at": ANY_TIME}, {"at": None}),
    ],
)
def test_a_changed_reply_differs(released, today):
    assert differences(released, today)


def test_a_reply_may_gain_fields():
    assert differences([{"at": ANY_TIME}], [{"at": "2026-03-20T12:00:00.5Z", "new": 1}]) == []
