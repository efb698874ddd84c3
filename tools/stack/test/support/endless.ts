import { existsSync, readFileSync } from 'node:fs';

/** Build code that stands in for a dbt which starts a helper, ignores a request to stop, and never ends. */
export const ENDLESS = `import sys
from pathlib import Path

PROGRAM = "trap '' TERM; sleep 600 & echo $$ $! > pids.new; mv pids.new pids; wait"


def build():
    [processes] = [module for name, module in sys.modules.items() if name.startswith("_dpb") and name.endswith(".processes")]
    with processes.child_process(["sh", "-c", PROGRAM], cwd=Path(__file__).parents[3], env={"PATH": "/usr/bin:/bin"}) as process:
        process.stdout.read()
`;

/** A process that nobody has reaped yet runs no more. */
const isRunning = (pid) => existsSync(`/proc/${pid}`) && !/\) Z /.test(readFileSync(`/proc/${pid}/stat`, 'utf8'));

/** How many of its two processes are running. Throws until they have started. */
export const endlessProcesses = (repo) => repo.read('pids').trim().split(' ').filter(isRunning).length;
