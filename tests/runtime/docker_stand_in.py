"""Takes `docker run` and `docker kill`, and runs the job's command as a real child process."""

import argparse
import json
import os
import signal
import subprocess
import sys
from pathlib import Path

state, verb, *arguments = sys.argv[1:]
with Path(state, "calls").open("a") as calls:
    calls.write(json.dumps([verb, *arguments]) + "\n")

if verb == "kill":
    os.kill(int(Path(state, arguments[0]).read_text()), signal.SIGKILL)
    sys.exit()

parser = argparse.ArgumentParser()
for flag in ("--rm", "--interactive"):
    parser.add_argument(flag, action="store_true")
for option in ("--name", "--memory", "--cpus", "--gpus", "image"):
    parser.add_argument(option)
parser.add_argument("command", nargs=argparse.REMAINDER)
run = parser.parse_args(arguments)

job = subprocess.Popen(run.command, stdin=None if run.interactive else subprocess.DEVNULL)
Path(state, run.name).write_text(str(job.pid))
Path(state, "client").write_text(str(os.getpid()))
status = job.wait()
sys.exit(128 - status if status < 0 else status)
