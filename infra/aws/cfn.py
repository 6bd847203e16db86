"""CloudFormation's JSON, spelled briefly. Each module beside this one returns its part of the template."""

from typing import Any

Json = dict[str, Any]

NO_VALUE = {"Ref": "AWS::NoValue"}
STACK_NAME = {"Ref": "AWS::StackName"}
# What every resource's name starts with, in `Fn::Sub`'s spelling.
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


def number_parameter(description: str, default: int, least: int, most: int) -> Json:
    bounds = {"MinValue": least, "MaxValue": most}
    return {"Type": "Number", "Description": description, "Default": default, **bounds}


def list_parameter(description: str) -> Json:
    return {"Type": "CommaDelimitedList", "Description": description, "Default": ""}


def output(description: str, value: Any) -> Json:
    return {"Description": description, "Value": value}


def merged(*parts: Json) -> Json:
    """Joins parts section by section. Two parts that define one name would silently lose one, so that fails."""
    whole: Json = {}
    for part in parts:
        for section, entries in part.items():
            if repeated := whole.setdefault(section, {}).keys() & entries.keys():
                raise ValueError(f"{section} defined twice: {', '.join(sorted(repeated))}")
            whole[section] |= entries
    return whole
