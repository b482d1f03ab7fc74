"""Teaches papermill to write a notebook's parameters in Go.

papermill has entry points for engines but not for translators. So this module
offers the standard engine under a second name, and registers the translator
when papermill imports it for that.
"""

import json
import math
import re

from papermill.engines import NBClientEngine  # noqa: F401
from papermill.exceptions import PapermillException
from papermill.models import Parameter
from papermill.translators import Translator, papermill_translators

# The first line of a declaration: "n, m := 3, 4", "var rate float32 = 0.5 // help", "const name = `x`".
DECLARATION = re.compile(
    r"""^[ \t]*(?:(?P<keyword>var|const)[ \t]+|(?=[\w, ]+:=))
    (?P<names>\w+(?:[ ]*,[ ]*\w+)*)[ \t]*(?P<type>[\w\[\].]*)[ \t]*
    (?::?=[ ]*(?P<value>(?:"(?:\\.|[^"\\\n])*"|`[^`]*`|'"'|[^"`\n])*?))?
    [ \t\r]*(?://[ ]*(?P<help>.*))?$""",
    re.MULTILINE | re.VERBOSE,
)
GROUP = re.compile(r"^(var|const) *\((.*?)^\)", re.MULTILINE | re.DOTALL)
COMPOSITE = re.compile(r"((?:\[|map\[)[\w\[\].]+)\{")


def type_of(value):
    if isinstance(value, list):
        return "[]" + common_type(value)
    if isinstance(value, dict):
        return "map[string]" + common_type(list(value.values()))
    return {bool: "bool", int: "int", float: "float64", type(None): "any"}.get(type(value), "string")


def common_type(values):
    if values and all(isinstance(value, list) for value in values):
        return "[]" + common_type([item for value in values for item in value])
    types = set(map(type_of, values))
    if types == {"int", "float64"}:
        return "float64"
    return types.pop() if len(types) == 1 else "any"


def literal(value, go_type="any"):
    """Writes value in Go. A slice or map takes go_type, unless that is not such a type."""
    if isinstance(value, (list, dict)):
        if "]" not in go_type:
            go_type = type_of(value)
        key_type, element = go_type.removeprefix("map")[1:].split("]", 1)
        if isinstance(value, list):
            items = [literal(item, element) for item in value]
        else:
            items = [f"{literal(str(k) if key_type == 'string' else k)}: {literal(v, element)}" for k, v in value.items()]
        return go_type + "{" + ", ".join(items) + "}"
    if value is None:
        return "nil"
    if isinstance(value, float) and not math.isfinite(value):
        return "math.NaN()" if math.isnan(value) else f"math.Inf({1 if value > 0 else -1})"
    return json.dumps(value, ensure_ascii=False, default=str).replace("\ufeff", r"\ufeff")


class GoTranslator(Translator):
    # papermill inspects the parameters cell just before it asks for the code.
    declared = {}

    @classmethod
    def comment(cls, text):
        return f"// {text}".strip()

    @classmethod
    def inspect(cls, parameters_cell):
        ungrouped = GROUP.sub(lambda group: group[2].replace("\n", f"\n{group[1]} "), parameters_cell["source"])
        cls.declared = {name.strip(): d for d in DECLARATION.finditer(ungrouped) for name in d["names"].split(",")}
        return [
            Parameter(name, d["type"] or "None", d["value"] or "", d["help"] or "")
            for name, d in cls.declared.items()
        ]

    @classmethod
    def codify(cls, parameters, comment="Parameters"):
        declared, cls.declared = cls.declared, {}
        lines = [cls.statement(name, value, declared.get(name)) for name, value in parameters.items()]
        return "\n".join([cls.comment(comment), *lines, ""])

    @staticmethod
    def statement(name, value, declaration):
        """Assigns to a declared variable, so that it keeps its type: 1 must not turn a rate into an int."""
        if not name.isidentifier():
            raise PapermillException(f"The parameter {name!r} is not a Go identifier")
        if not declaration:
            return f"var {name} any" if value is None else f"{name} := {literal(value)}"
        composite = COMPOSITE.match(declaration["value"] or "")
        go_type = declaration["type"] or (composite[1] if composite else "")
        if declaration["keyword"] == "const":
            return " ".join(filter(None, ["const", name, go_type, "=", literal(value)]))
        return f"{name} = {literal(value, go_type)}"


papermill_translators.register("go", GoTranslator)
