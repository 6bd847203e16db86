"""Reads what the code offers its users. The recorder runs this on the release, and the tests on the current code.

A surface is a tree of entries by name. An entry has facts, such as its `default`, and may have `members`.
"""

import re
from enum import EnumType
from pathlib import Path
from typing import get_args

import msgspec
import typer
from google.protobuf.descriptor_pb2 import FieldDescriptorProto, FileDescriptorProto

import app
from chalicelib.settings import Settings
from infra.aws.packaging import run_chalice
from infra.aws.runtime import Runtime
from infra.aws.template import build_template
from infra.cli.main import build_cli
from infra.grpc.scoring_pb2 import DESCRIPTOR
from tests.compatibility.schemas import entry_of

PROJECT = Path(app.__file__).parent

# CloudFormation replaces a resource, and so loses what it holds, if one of these changes.
_IDENTIFYING = (
    *("TableName", "KeySchema", "LocalSecondaryIndexes", "QueueName", "FifoQueue", "TopicName", "Name"),
    *("FunctionName", "LogGroupName", "StageName", "ReplicationGroupId", "CacheSubnetGroupName"),
    *("CidrBlock", "GenerateSecretString"),
)
_PARAMETER_FACTS = {
    "Type": "type",
    "Default": "default",
    "AllowedValues": "values",
    "AllowedPattern": "pattern",
    "MinValue": "minimum",
    "MaxValue": "maximum",
    "MinLength": "minLength",
    "MaxLength": "maxLength",
}


def commands():
    return _command(typer.main.get_command(build_cli()))["members"]


def settings():
    schema = msgspec.json.schema(Settings)
    fields = entry_of(schema, schema)["members"]
    return {f"RANKLINE_{name.upper()}": entry for name, entry in fields.items()}


def environment_variables():
    """Those that the code names. `settings` and `commands` say more about most of them."""
    files = [
        PROJECT / "Makefile",
        *(file for folder in ("chalicelib", "infra") for file in (PROJECT / folder).rglob("*.py")),
        PROJECT / "infra" / "local" / "compose.yaml",
    ]
    text = "\n".join(file.read_text(encoding="utf-8") for file in files)
    names = re.findall(r"\b(?:RANKLINE|LOCALSTACK|POWERTOOLS|XDG)_[A-Z_]+", text)
    return {name: {} for name in sorted(names)}


def make_targets():
    text = (PROJECT / "Makefile").read_text()
    rules = re.findall(r"^([a-z][a-z -]*):(?!=)", text, re.MULTILINE)
    variables = re.findall(r"\$\((PYTHON|ONLY|OPTIONS)\)", text)
    return {name: {} for name in sorted([*" ".join(rules).split(), *variables])}


def grpc():
    file = FileDescriptorProto.FromString(DESCRIPTOR.serialized_pb)
    services = {
        service.name: _holding(
            {
                method.name: {
                    "request": method.input_type,
                    "reply": method.output_type,
                    "streams": [method.client_streaming, method.server_streaming],
                }
                for method in service.method
            }
        )
        for service in file.service
    }
    return {file.package: _holding(services | _proto_types(file.message_type, file.enum_type))}


def template(scratch):
    built = build_template(run_chalice(PROJECT, scratch / "project", scratch / "tree"), Runtime())
    parameters = {
        name: {fact: found[key] for key, fact in _PARAMETER_FACTS.items() if key in found}
        | ({} if "Default" in found else {"required": True})
        for name, found in built["Parameters"].items()
    }
    return {
        "Parameters": _holding(parameters),
        "Resources": _holding({name: _resource(found) for name, found in built["Resources"].items()}),
        "Outputs": _holding({name: {"value": found["Value"]} for name, found in built["Outputs"].items()}),
    }


def access(service, operations):
    """For each route, the least caller who is let in. Nothing that is named exists, so little changes."""
    callers = {"anyone": None, "player": service.token("x"), "server": service.key("server")}
    found = {}
    for operation in operations:
        method, path = re.sub(r"\{\w+\}", "x", operation).split(" ")
        let_in = (
            caller
            for caller, token in callers.items()
            if service.request(method, path, "{}", token=token).status not in (401, 403)
        )
        found[operation] = {"access": next(let_in, "admin")}
    return found


def board_defaults(service):
    return {name: {"default": value} for name, value in service.put("/api/v1/boards/new", {}).ok.items()}


def rule_sets(service):
    """A locked contest names its built-in rule set, so a changed one would change its scores."""
    names = [listed["ruleSetId"] for listed in service.get("/api/v3/rulesets").ok["ruleSets"]]
    definitions = {name: service.get(f"/api/v3/rulesets/{name}").ok for name in names}
    return {
        name: {field: value for field, value in definition.items() if field != "description"}
        for name, definition in definitions.items()
    }


def socket_messages(deployment):
    """Sends every action and field that a client may, and gathers the fields of each type of answer."""
    service, sockets = deployment.service, deployment.sockets

    def settle():
        deployment.wait(1)
        service.drain()

    def score(player, points):
        fields = {"board": "game", "region": "eu", "subscores": [1], "metadata": {"level": 1}}
        assert service.post("/api/v1/leaderboard/scores", {"playerId": player, "score": points, **fields}).ok
        settle()

    def play(event, points):
        events = [{"eventId": event, "type": "points", "playerId": "A", "amount": points}]
        assert service.post("/api/v3/matches/m/events", {"events": events}).ok
        settle()

    assert service.put("/api/v1/boards/game", {"subscores": [{"name": "x"}], "publicMetadata": True}).ok
    for player in ("ada", "bo"):
        assert service.put(f"/api/v1/players/{player}", {"playerName": player, "country": "FR"}).ok
    assert service.put("/api/v1/players/ada/friends", {"friends": ["bo"]}).ok
    assert service.put("/api/v3/matches/m", {"ruleSet": "points", "players": [{"playerId": "A"}]}).ok
    assert service.put(
        "/api/v3/contests/c", {"matchIds": ["m"], "prizes": [{"ranks": [1, 1], "amount": 5}]}
    ).ok
    teams = [{"teamId": "t", "userId": "ada", "players": ["A"]}]
    assert service.post("/api/v3/contests/c/teams", {"teams": teams}).ok
    assert service.post("/api/v3/contests/c/lock", {}).ok
    score("ada", 1)
    play("e1", 1)

    token = service.token("ada")
    ranking = {"scope": "region", "region": "eu", "period": "daily", "periodKey": "2026-03-20", "limit": 5}
    in_url = {name: str(value) for name, value in ranking.items()}
    assert sockets.connect("by URL", gameMode="game", subscription="main", **in_url) == 200
    for connection in ("ranking", "contest", "refused"):
        assert sockets.connect(connection) == 200
    sockets.send("ranking", action="subscribe", board="game", subscription="main", token=token, **ranking)
    sockets.send("contest", action="subscribe", contestId="c", teamId="t", token=token)
    sockets.send("refused", action="subscribe", board="unknown")
    settle()
    score("bo", 2)
    play("e2", 2)
    assert service.post("/api/v3/contests/c/finalize", {}).ok
    settle()
    sockets.send("ranking", action="ping")
    sockets.send("ranking", action="unsubscribe", subscription="main")

    found = {}
    for connection, messages in sorted(sockets.received.items()):
        for message in messages:
            _add_shape(found.setdefault(f"{connection}: {message['type']}", {}), message)
    return found


def _holding(members):
    return {"members": members}


def _command(command):
    members, position = {}, 0
    for parameter in command.params:
        if parameter.param_type_name == "argument":
            position += 1
            members[f"argument {position}"] = _parameter(parameter)
        else:
            members |= dict.fromkeys((*parameter.opts, *parameter.secondary_opts), _parameter(parameter))
    return _holding(members | {name: _command(one) for name, one in getattr(command, "commands", {}).items()})


def _parameter(parameter):
    annotation = parameter.type_descriptor.annotation
    enums = [kind for kind in (annotation, *get_args(annotation)) if isinstance(kind, EnumType)]
    choices = [member.value for enum in enums for member in enum]
    default = parameter.default
    is_flag = getattr(parameter, "is_flag", False)
    facts = {
        "required": parameter.required or None,
        "flag": is_flag or None,
        "repeats": parameter.multiple or parameter.nargs == -1 or None,
        "variable": parameter.envvar,
        "values": choices or None,
        "minimum": parameter.min,
        "maximum": parameter.max,
        # The default of --workers follows the machine's cores.
        "default": None if default is None or "--workers" in parameter.opts else str(default),
    }
    return {fact: value for fact, value in facts.items() if value is not None}


def _proto_types(messages, enums):
    found = {enum.name: _holding({v.name: {"number": v.number} for v in enum.value}) for enum in enums}
    for message in messages:
        fields = {
            field.name: {
                "number": field.number,
                "type": field.type_name or FieldDescriptorProto.Type.Name(field.type),
                "label": "optional"
                if field.proto3_optional
                else FieldDescriptorProto.Label.Name(field.label),
            }
            for field in message.field
        }
        found[message.name] = _holding(fields | _proto_types(message.nested_type, message.enum_type))
    return found


def _resource(resource):
    properties = resource.get("Properties", {})
    facts = {key: resource[key] for key in ("Type", "Condition", "DeletionPolicy") if key in resource}
    facts |= {key: properties[key] for key in _IDENTIFYING if key in properties}
    members = {index["IndexName"]: index for index in properties.get("GlobalSecondaryIndexes", ())}
    members |= {f"attribute {a['AttributeName']}": a for a in properties.get("AttributeDefinitions", ())}
    # The transform makes a logical id from the name of each trigger.
    members |= {name: {"Type": event["Type"]} for name, event in properties.get("Events", {}).items()}
    return facts | (_holding(members) if members else {})


def _add_shape(entry, value):
    if isinstance(value, dict):
        for name, member in value.items():
            _add_shape(entry.setdefault("members", {}).setdefault(name, {}), member)
    elif isinstance(value, list):
        for member in value:
            _add_shape(entry, member)
    elif value is not None:
        entry["type"] = {str: "string", bool: "boolean"}.get(type(value), "number")
