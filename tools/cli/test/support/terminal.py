"""Runs a command on a pseudo-terminal, types as each awaited text appears, and prints the outcome as JSON."""

import fcntl
import json
import os
import pty
import struct
import sys
import termios

plan = json.loads(sys.argv[1])
pid, terminal = pty.fork()
if pid == 0:
    fcntl.ioctl(0, termios.TIOCSWINSZ, struct.pack("HHHH", 40, 120, 0, 0))
    os.execv(plan["command"][0], plan["command"])

screen, answered = b"", 0
while True:
    try:
        chunk = os.read(terminal, 4096)
    except OSError:
        break
    if not chunk:
        break
    screen += chunk
    if plan["steps"] and plan["steps"][0][0].encode() in screen[answered:]:
        os.write(terminal, plan["steps"].pop(0)[1].encode())
        answered = len(screen)

status = os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1])
print(json.dumps({"status": status, "screen": screen.decode(errors="replace")}))
