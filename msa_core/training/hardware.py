"""Finding the devices that could train, without loading torch into this process."""

import json
import subprocess
import sys
from importlib.metadata import version

from msa_core.paths import APP_ROOT

_PROBE = """
import json
from msa_core.models.devices import available_devices, describe_device, pick_device
print(json.dumps({name: describe_device(pick_device(name)) for name in available_devices()}))
"""
_CPU_ONLY = {"cpu": "CPU"}


def usable_devices() -> dict[str, str]:
    """Return each usable device with the name that a user knows it by, best first."""
    if version("torch").endswith("+cpu"):
        return _CPU_ONLY
    try:
        command = [sys.executable, "-c", _PROBE]
        probe = subprocess.run(command, cwd=APP_ROOT, capture_output=True, check=True, timeout=120)
    except subprocess.SubprocessError:
        return _CPU_ONLY
    return dict(json.loads(probe.stdout.splitlines()[-1]))
