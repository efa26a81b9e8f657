"""Conditions and data templates: a subset of JavaScript expressions, over plain JSON."""

from spotter.runtime.expressions.compiling import (
    Scope,
    compile_condition,
    compile_template,
    condition_names,
    condition_paths,
    template_names,
)
from spotter.runtime.expressions.values import ExpressionError

__all__ = [
    "ExpressionError",
    "Scope",
    "compile_condition",
    "compile_template",
    "condition_names",
    "condition_paths",
    "template_names",
]
