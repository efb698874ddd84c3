"""Keeps passwords out of what a run writes down."""

import logging
import os
import re
from collections.abc import Iterable
from urllib.parse import unquote

PASSWORD_PLACES = [r"://[^:/]*:(.+)@", r"[?&]\w*(?:password|token)=([^&]+)"]


def passwords() -> list[str]:
    """Drivers quote a URL that they cannot parse, whole or in pieces, and so may build code."""
    urls = [url for name, url in os.environ.items() if name.startswith("DPB_CONNECTION_")]
    written = [password for url in urls for place in PASSWORD_PLACES for password in re.findall(place, url)]
    pieces = [piece for password in written for piece in re.split("[@/?:]", password) if len(piece) > 2]
    return sorted({*written, *map(unquote, written), *pieces}, key=len, reverse=True)


def hide(secrets: Iterable[str], text: str) -> str:
    for secret in secrets:
        text = text.replace(secret, "***")
    return text


class PasswordHider(logging.Formatter):
    def __init__(self) -> None:
        super().__init__("%(asctime)s %(levelname)-7s %(message)s")
        self.secrets = passwords()

    def format(self, record: logging.LogRecord) -> str:
        return hide(self.secrets, super().format(record))


def log_to_stderr() -> None:
    handler = logging.StreamHandler()
    handler.setFormatter(PasswordHider())
    logging.basicConfig(level=logging.INFO, handlers=[handler])
