import { expect, test } from 'vitest';
import { pythonModule } from '#core';

const FIRST = `"""Dropped."""

import os
from typing import Any, cast

log = logging.getLogger("datapatchbay")


def first():
    import late
`;

const SECOND = `import logging
import os
from typing import (
    TYPE_CHECKING,  # a comment, with a comma
    Any,
)

import dagster as dg

from .first import first

log = logging.getLogger("datapatchbay")


def second(): ...
`;

test('modules are joined under one sorted set of imports, each once', () => {
  const imports = [{ module: 'airflow.sdk', name: 'DAG' }];
  expect(
    pythonModule({ docstring: 'Kept.', sources: [FIRST, SECOND, FIRST], imports, body: 'second()\n' }),
  ).toBe(`"""Kept."""

import logging
import os
from typing import TYPE_CHECKING, Any, cast

import dagster as dg
from airflow.sdk import DAG

log = logging.getLogger("datapatchbay")


def first():
    import late


def second(): ...


second()
`);
});

test('two modules may not define one name', () => {
  expect(() => pythonModule({ sources: [FIRST, 'def first():\n    pass\n'] })).toThrow("define 'first'");
});
