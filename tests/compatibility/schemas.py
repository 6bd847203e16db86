"""Turns JSON Schema and OpenAPI into surfaces, and compares two surfaces."""

from tests.compatibility.replies import differences

_LOWER_LIMITS = ("minimum", "exclusiveMinimum", "minLength", "minItems", "minProperties")
_UPPER_LIMITS = ("maximum", "exclusiveMaximum", "maxLength", "maxItems", "maxProperties")
_LIMITS = (*_LOWER_LIMITS, *_UPPER_LIMITS, "pattern")


def breaks(released, today, where=""):
    """One line for each thing that worked with the released surface and would not with the current one."""
    found = []
    for name, old in released.items():
        inside = f"{where} > {name}" if where else name
        if name not in today:
            found.append(f"{inside}: is gone")
            continue
        new = today[name]
        for fact in sorted((old.keys() | new.keys()) - {"members"}):
            if not _holds(fact, old, new):
                found.append(f"{inside}: {fact} was {old.get(fact, 'unset')}, is {new.get(fact, 'unset')}")
        found += breaks(old.get("members", {}), new.get("members", {}), inside)
    added = (name for name, entry in today.items() if name not in released and entry.get("required"))
    return found + [f"{where} > {name}: is new and required" for name in added]


def _holds(fact, old, new):
    """`types`, `values`, `required` and limits are of what users send; the `returned` facts of what they get."""
    if fact == "required":
        return fact in old or fact not in new
    if fact in ("types", "values", *_LIMITS):
        if fact not in new or fact not in old:
            return fact not in new
        if fact in _LOWER_LIMITS:
            return new[fact] <= old[fact]
        if fact in _UPPER_LIMITS:
            return new[fact] >= old[fact]
        return new[fact] == old[fact] if fact == "pattern" else set(new[fact]) >= set(old[fact])
    if fact not in old or fact not in new:
        return fact not in old
    if fact == "returnedTypes":
        return set(new[fact]) <= set(old[fact])
    if fact == "returnedValues":
        return set(new[fact]) >= set(old[fact])
    return not differences(old[fact], new[fact])


def operations(document):
    """The surface of an OpenAPI document. References are followed, so the names of schemas don't matter."""
    return {
        f"{method.upper()} {path}": _operation(operation, document)
        for path, methods in document["paths"].items()
        for method, operation in methods.items()
    }


def entry_of(schema, document, *, returned=False, _within=()):
    """A union is one entry with all that its options allow. The options of a tagged union are kept apart."""
    if "$ref" in schema:
        if schema["$ref"] in _within:
            return {}
        _within = (*_within, schema["$ref"])
        schema = _resolved(schema, document)

    def inner(part):
        return entry_of(part, document, returned=returned, _within=_within)

    types, values = ("returnedTypes", "returnedValues") if returned else ("types", "values")
    entry = {} if returned else {fact: schema[fact] for fact in ("default", *_LIMITS) if fact in schema}
    members = {}
    if "type" in schema:
        entry[types] = sorted(schema["type"]) if isinstance(schema["type"], list) else [schema["type"]]
    if "enum" in schema:
        entry |= {values: schema["enum"], types: ["string"]}
    for name, part in schema.get("properties", {}).items():
        members[name] = inner(part)
        if name in schema.get("required", ()):
            members[name]["alwaysReturned" if returned else "required"] = True
    members |= {f"[{index}]": inner(part) for index, part in enumerate(schema.get("prefixItems", ()))}
    for keyword, name in (("items", "[]"), ("additionalProperties", "{}")):
        if isinstance(schema.get(keyword), dict):
            members[name] = inner(schema[keyword])
    tags = {target: tag for tag, target in schema.get("discriminator", {}).get("mapping", {}).items()}
    for part in (*schema.get("anyOf", ()), *schema.get("oneOf", ())):
        option = inner(part)
        if tag := tags.get(part.get("$ref")):
            members[f"({tag})"] = option
            continue
        members |= option.pop("members", {})
        for fact in (types, values):
            if fact in option:
                option[fact] = sorted({*entry.get(fact, ()), *option[fact]})
        entry |= option
    return entry | ({"members": members} if members else {})


def _operation(operation, document):
    members = {
        f"{parameter['in']} {parameter['name']}": entry_of(parameter["schema"], document)
        | ({"required": True} if parameter.get("required") else {})
        for parameter in operation.get("parameters", ())
    }
    for content in operation.get("requestBody", {}).get("content", {}).values():
        members["body"] = entry_of(content["schema"], document)
    for status, response in operation["responses"].items():
        contents = _resolved(response, document).get("content", {})
        members[f"reply {status}"] = {
            "members": {
                media_type: entry_of(content["schema"], document, returned=True)
                for media_type, content in contents.items()
            }
        }
    return {"operationId": operation["operationId"], "members": members}


def _resolved(node, document):
    if "$ref" not in node:
        return node
    target = document
    for step in node["$ref"].split("/")[1:]:
        target = target[step]
    return target | {name: value for name, value in node.items() if name != "$ref"}
