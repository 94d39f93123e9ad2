"""What changes when the app is served to other machines."""

import os

import streamlit as st
from streamlit import config

from msa_core.ui import LOOPBACK, REQUIRE_LOGIN, SHARED


def is_exposed() -> bool:
    """Return whether other machines may reach the app. Then no page may read a typed server path."""
    asked = os.environ.get(SHARED) or os.environ.get(REQUIRE_LOGIN)
    return bool(asked) or st.get_option("server.address") not in LOOPBACK


def limit_hosts() -> None:
    """Answer only to this machine's own names on loopback, so that no web page gets in by DNS rebinding."""
    if not is_exposed() and not st.get_option("server.allowedHosts"):
        config.set_option("server.allowedHosts", list(LOOPBACK))


def admitted() -> bool:
    """Return whether this visitor may use the app. If not, draw the login page."""
    if not os.environ.get(REQUIRE_LOGIN):
        return True
    secrets = st.secrets.to_dict() if st.secrets.load_if_toml_exists() else {}
    if "auth" not in secrets:
        st.error("Login is required but not set up. Add an [auth] section to .streamlit/secrets.toml.")
        return False
    if not st.user.get("is_logged_in"):
        st.title("MSA")
        st.button("Log in", type="primary", on_click=st.login)
        return False
    st.sidebar.button("Log out", on_click=st.logout)
    allowed = secrets.get("msa", {}).get("allowed")
    verified = st.user.get("email_verified") is not False
    if allowed is not None and not (verified and is_listed(str(st.user.get("email", "")), allowed)):
        st.error("This account is not on the list of allowed users. Ask whoever runs this app to add it.")
        return False
    return True


def is_listed(email: str, allowed: str | list[str]) -> bool:
    """Return whether the address, or its ``@domain``, is among ``allowed``."""
    names = {name.lower() for name in ([allowed] if isinstance(allowed, str) else allowed)}
    return "@" in email and bool({email.lower(), "@" + email.lower().rpartition("@")[2]} & names)
