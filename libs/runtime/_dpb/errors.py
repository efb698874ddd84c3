"""The failures that the run-time explains. Their text is the whole story, so a traceback adds nothing."""

import logging
from collections.abc import Sequence

from .results import RuleResult

log = logging.getLogger("datapatchbay")


class RunError(RuntimeError):
    def __init__(self, *errors: str) -> None:
        super().__init__(*errors)
        self.errors = list(errors)

    def __str__(self) -> str:
        return "\n".join(self.errors)


class UsageError(RunError):
    """The call or its settings are wrong, so nothing was tried."""


class BrokenRules(RunError):
    """The rows are wrong, so trying the step again cannot help."""

    def __init__(self, *errors: str, results: Sequence[RuleResult] = ()) -> None:
        super().__init__(*errors)
        self.results = list(results)


class WarehouseError(RunError):
    """The warehouse refused a statement or a connection."""

    def __init__(self, text: str, category: str = "an error") -> None:
        super().__init__(text)
        self.category = category
        """Names the kind of error. Unlike the text, it never quotes a value of a row."""


class LockTimeout(WarehouseError):
    pass


class ConnectionLost(WarehouseError):
    pass
