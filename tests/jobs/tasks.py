"""Small tasks for the workers that the job tests start."""

import errno
import os
import subprocess
import sys
import time

from msa_core.errors import MsaError


def gated(arguments, folder, report):
    """Notes each start, then waits halfway until its folder holds a file named ``go``."""
    with (folder / "starts").open("a") as starts:
        starts.write("x")
    if arguments.get("child"):
        child = subprocess.Popen([sys.executable, "-S", "-c", "import time; time.sleep(120)"])
        (folder / "child").write_text(str(child.pid))
    report(0.5, "Halfway", loss=0.25)
    deadline = time.monotonic() + 120
    while not (folder / "go").exists() and time.monotonic() < deadline:
        time.sleep(0.05)
    niceness = os.nice(0) if hasattr(os, "nice") else None
    return {"echo": arguments, "starts": len((folder / "starts").read_text()), "niceness": niceness}


def failing(arguments, folder, report):
    raise {
        "input": MsaError("The posts are upside down. Turn them."),
        "flag": MsaError("No labels.", "Name them.", flag="--label-column"),
        "disk": OSError(errno.ENOSPC, "No space left on device"),
        "bug": KeyError("a private post"),
    }[arguments["why"]]
