"""Checks request bodies, one a line on stdin, against the types of the vendor's own SDK."""

import collections.abc
import importlib
import json
import sys
import types
import typing

import typing_extensions as t

REQUESTS = {
    "chat": ("openai.types.chat.completion_create_params", "CompletionCreateParamsStreaming"),
    "responses": ("openai.types.responses.response_create_params", "ResponseCreateParamsStreaming"),
    "anthropic": ("anthropic.types.message_create_params", "MessageCreateParamsStreaming"),
}


def faults(value, kind, at):
    origin, args = t.get_origin(kind), t.get_args(kind)
    if origin in (t.Required, t.NotRequired, t.Annotated):
        return faults(value, args[0], at)
    if origin in (typing.Union, types.UnionType):
        # The nearest alternative is the one whose faults lie deepest, and then the one with fewest.
        each = (faults(value, arg, at) for arg in args)
        return min(each, key=lambda found: (-min((f.count(".") for f in found), default=99), len(found)))
    if t.is_typeddict(kind) and isinstance(value, dict):
        fields = t.get_type_hints(kind, include_extras=True)
        found = [f"{at}.{name} is missing" for name, field in fields.items() if t.get_origin(field) is t.Required and name not in value]
        for name, inner in value.items():
            found += faults(inner, fields[name], f"{at}.{name}") if name in fields else [f"{at}.{name} is unknown"]
        return found
    if isinstance(value, list) and origin in (list, collections.abc.Iterable, collections.abc.Sequence):
        return [f for i, inner in enumerate(value) for f in faults(inner, args[0], f"{at}.{i}")]
    if origin in (typing.Literal, t.Literal):
        fits = value in args
    else:
        fits = (origin or kind) in (object, type(value))
    return [] if fits else [f"{at} has the wrong type or value"]


module, name = REQUESTS[sys.argv[1]]
request = getattr(importlib.import_module(module), name)
found = {f for line in sys.stdin for f in faults(json.loads(line), request, "request")}
sys.exit("\n".join(sorted(found)) or 0)
