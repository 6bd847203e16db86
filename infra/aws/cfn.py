"""Shorthand for CloudFormation's JSON. The modules beside this one each build a part of the template with it."""

from typing import Any

Json = dict[str, Any]

NO_VALUE = {"Ref": "AWS::NoValue"}
STACK_NAME = {"Ref": "AWS::StackName"}
# The start of every resource's name, in `Fn::Sub` syntax.
PREFIX = "${AWS::StackName}-"
RETAINED = {"DeletionPolicy": "Retain", "UpdateReplacePolicy": "Retain"}


def ref(name: str) -> Json:
    return {"Ref": name}


def sub(text: str) -> Json:
    return {"Fn::Sub": text}


def named(name: str) -> Json:
    return sub(PREFIX + name)


def attribute(resource_id: str, name: str) -> Json:
    return {"Fn::GetAtt": [resource_id, name]}


def when(condition: str, then: Any, otherwise: Any = NO_VALUE) -> Json:
    return {"Fn::If": [condition, then, otherwise]}


def equals(left: Any, right: str) -> Json:
    return {"Fn::Equals": [left, right]}


def differs(left: Any, right: str) -> Json:
    return {"Fn::Not": [equals(left, right)]}


def arn(service: str, path: str) -> Json:
    """Built from a name, so that using it adds no dependency between resources."""
    return sub(f"arn:${{AWS::Partition}}:{service}:${{AWS::Region}}:${{AWS::AccountId}}:{path}")


def resource(kind: str, properties: Json, **attributes: Any) -> Json:
    return {"Type": f"AWS::{kind}", **attributes, "Properties": properties}


def text_parameter(description: str, default: str = "", **constraints: Any) -> Json:
    return {"Type": "String", "Description": description, "Default": default, **constraints}


def number_parameter(description: str, default: int, minimum: int, maximum: int) -> Json:
    bounds = {"MinValue": minimum, "MaxValue": maximum}
    return {"Type": "Number", "Description": description, "Default": default, **bounds}


def list_parameter(description: str) -> Json:
    return {"Type": "CommaDelimitedList", "Description": description, "Default": ""}


def requires(parameter: str, *others: str) -> Json:
    """A rule: if `parameter` is set, the others must be set too."""
    assertions = [
        {"Assert": differs(ref(other), ""), "AssertDescription": f"{parameter} needs {other}"}
        for other in others
    ]
    return {"RuleCondition": differs(ref(parameter), ""), "Assertions": assertions}


def output(description: str, value: Any) -> Json:
    return {"Description": description, "Value": value}


def merged(*parts: Json) -> Json:
    """Merges parts of a template section by section. Fails if two parts define the same name."""
    template: Json = {}
    for part in parts:
        for section, entries in part.items():
            if repeated := template.setdefault(section, {}).keys() & entries.keys():
                raise ValueError(f"{section} defined twice: {', '.join(sorted(repeated))}")
            template[section] |= entries
    return template
