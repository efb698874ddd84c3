"""What a container runs."""

import json
import os
import sys
from pathlib import Path

from .loader import call_entrypoint

if __name__ == "__main__":
    job = json.loads(sys.argv.pop())
    os.environ.update({name: value for name, value in job["env"].items() if value})
    # An image that serves several products starts in the repo's root.
    if os.path.isdir(job["folder"]):
        os.chdir(job["folder"])
    call_entrypoint(Path.cwd(), job["entrypoint"], job["params"])
