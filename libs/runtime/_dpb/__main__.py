"""The operator's command: `python <output_dir>/_dpb --help`."""

import importlib
import runpy
import sys
from pathlib import Path

FOLDER = Path(__file__).resolve().parent

if __name__ == "__main__":
    # Python puts this folder on the path, where its modules would hide libraries of the same names.
    sys.path[:] = [entry for entry in sys.path if Path(entry).resolve() != FOLDER]
    package = runpy.run_path(str(FOLDER / "load.py"))["load"]()
    sys.exit(importlib.import_module(f"{package.__name__}.commands").main(sys.argv[1:]))
