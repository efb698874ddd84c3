"""Builds each event on stdin again from the official client's classes, and prints what the client would send."""

import json
import sys
import types
import typing

import attr
from openlineage.client import event_v2, facet_v2, serde

MODULES = [event_v2, *(module for module in vars(facet_v2).values() if isinstance(module, types.ModuleType))]
CLASSES = {name: cls for module in MODULES for name, cls in vars(module).items() if isinstance(cls, type)}


def build(hint, value):
    if isinstance(hint, types.UnionType):
        return build(typing.get_args(hint)[0], value)
    if isinstance(value, list):
        return [build(typing.get_args(hint)[0], item) for item in value]
    if not isinstance(value, dict):
        return value
    if typing.get_origin(hint) is dict:
        return {key: build(typing.get_args(hint)[1], item) for key, item in value.items()}
    url = value.pop("schemaURL", None) or value.pop("_schemaURL", None)
    cls = CLASSES[url.rsplit("/", 1)[1]] if url else hint
    hints = typing.get_type_hints(cls)
    aliases = {field.name: field.alias for field in attr.fields(cls)}
    return cls(**{aliases[key]: build(hints[key], item) for key, item in value.items()})


for line in sys.stdin:
    print(serde.Serde.to_json(build(None, json.loads(line))))
