"""The tasks of a DAG. A product's texts stay in closures, because Airflow renders arguments with Jinja."""
# mypy: disable-error-code="misc"

import importlib
import re
from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

from ...pipeline import Build, Container, Pipeline, Step
from .runs import execute_step, interval_of
from .sdk import BaseOperator, Context, literal

# What Airflow would render, or take for the name of a template file.
TEMPLATE_MARKS = re.compile(r"\{[{%#]|\.[a-z]+\Z|\r|\n\Z")
INTERVAL_MARK = re.compile(r"@(DPB_INTERVAL_(?:START|END))@")


class FunctionOperator(BaseOperator):
    def __init__(self, *, function: Callable[[Context], None], **options: Any) -> None:  # noqa: ANN401
        super().__init__(**options)
        self.function = function

    def execute(self, context: Context) -> None:
        self.function(context)


class Reschedules:
    """Airflow 3.1 makes a task wait for its next attempt only if the task says so, as a sensor does."""

    reschedule = True

    @classmethod
    def get_serialized_fields(cls) -> frozenset[str]:
        return frozenset({*super().get_serialized_fields(), "reschedule"})


class StepOperator(Reschedules, FunctionOperator):
    pass


def step_operator(pipeline: Pipeline, step: Step, options: Mapping[str, Any]) -> BaseOperator:
    if not (isinstance(step, Build) and step.container):
        return StepOperator(function=lambda context: execute_step(pipeline, step, context), **options)
    arguments = {name: _each_text(value, _as_literal) for name, value in step.container.arguments.items()}
    return _container_class(pipeline, step, step.container)(**{**options, **arguments, **step.container.options})


def _container_class(pipeline: Pipeline, step: Build, container: Container) -> Callable[..., BaseOperator]:
    """The provider's own operator, which also takes its turn, and is told the interval."""
    base = getattr(importlib.import_module(container.module), container.operator)

    def as_step(launch: Callable[[], object], context: Context) -> object:
        results = []
        execute_step(pipeline, step, context, launch=lambda: results.append(launch()))
        return results[0]

    class ContainerOperator(Reschedules, base):  # type: ignore[valid-type]
        def execute(self, context: Context) -> object:
            interval = interval_of(pipeline, context)
            variables = interval.env if interval else {}
            fill_in = partial(INTERVAL_MARK.sub, lambda mark: variables.get(mark[1], ""))
            for name in container.arguments.keys() & vars(self).keys():
                setattr(self, name, _each_text(getattr(self, name), fill_in))
            return as_step(partial(super().execute, context), context)

        def resume_execution(self, next_method: str, next_kwargs: object, context: Context) -> object:
            """A deferrable operator ends here, in another process than it started in."""
            return as_step(partial(super().resume_execution, next_method, next_kwargs, context), context)

    ContainerOperator.__name__ = container.operator
    return ContainerOperator


def _each_text(value: object, change: Callable[[str], object]) -> object:
    if isinstance(value, list):
        return [_each_text(item, change) for item in value]
    return change(value) if isinstance(value, str) else value


def _as_literal(text: str) -> object:
    return literal(text) if TEMPLATE_MARKS.search(text) else text
