"""``msa app``."""

import os
import subprocess
import sys
from importlib.util import find_spec

import click

from msa_core.errors import MsaError
from msa_core.paths import APP_ROOT
from msa_core.ui import LOOPBACK, REQUIRE_LOGIN, SHARED


@click.command("app")
@click.option("--port", type=click.IntRange(1, 65535), help="Default: 8501, or the next free one.")
@click.option("--host", default="127.0.0.1", show_default=True, help="Any other address exposes the app.")
@click.option("--shared", is_flag=True, help="Treat the app as exposed, as it is behind a proxy.")
@click.option("--require-login", is_flag=True, help="Admit only users who log in through OIDC.")
@click.option("--no-browser", is_flag=True, help="Do not open a browser tab.")
def command(port: int | None, host: str, shared: bool, require_login: bool, no_browser: bool) -> None:
    """Serve the workbench."""
    if require_login and not find_spec("authlib"):
        raise MsaError("Login needs Authlib.", "Install it with: pip install 'streamlit[auth]'")
    if host not in LOOPBACK and not require_login:
        click.echo("Anyone who can reach this address can use the workspace; see --require-login.", err=True)
    os.environ.update(
        {name: "1" for name, wanted in ((SHARED, shared), (REQUIRE_LOGIN, require_login)) if wanted}
    )
    arguments = [sys.executable, "-P", "-m", "streamlit", "run", str(APP_ROOT / "streamlit_app.py")]
    arguments += [f"--server.address={host}", "--browser.gatherUsageStats=false"]
    if port:
        arguments.append(f"--server.port={port}")
    if no_browser:
        arguments.append("--server.headless=true")
    if os.name == "nt":
        sys.exit(subprocess.call(arguments))
    os.execv(sys.executable, arguments)
