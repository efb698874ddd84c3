"""Answers a test's requests, so that a slow orchestrator starts once for many of them."""

import json
import os
import sys
import traceback


def serve(*functions):
    by_name = {function.__name__: function for function in functions}
    with os.fdopen(3, "w") as replies:
        for line in sys.stdin:
            name, *arguments = json.loads(line)
            try:
                reply = {"result": by_name[name](*arguments)}
            except Exception:
                reply = {"error": traceback.format_exc()}
            print(json.dumps(reply, default=str), file=replies, flush=True)
