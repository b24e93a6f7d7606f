"""The address that raters' links start with."""

import re
from ipaddress import ip_address
from urllib.parse import urlsplit

from seedtopics.errors import SeedtopicsError
from seedtopics.server.gate import is_loopback

# A browser takes a name that ends in a number for an IP address.
_HOST_NAME = re.compile(r"([\w-]+\.)*(?!\d+\.?$)[\w-]+\.?")
_HOW_TO_SHARE = (
    "For others, start the app with `seedtopics app --host 0.0.0.0`, and type this machine's name and port above. "
    "Outside a network that you trust, put it behind HTTPS as `docs/label-study.md` shows."
)


def raters_address(typed: str, port: int) -> str:
    """Its scheme, host and port. `port` is the app's, for the advice."""
    advice = (
        f"Enter this machine's name or IP address on the raters' network, with the port, as in 192.168.1.20:{port}; "
        "or your proxy's address, as in https://topics.example.org."
    )
    try:
        parts = urlsplit(typed if "://" in typed else f"http://{typed}")
        host, is_whole = parts.hostname or "", parts.scheme in ("http", "https") and parts.port != 0
    except ValueError:
        host, is_whole = "", False
    try:
        number = ip_address(host)
    except ValueError:
        number = None
    if number and number.is_unspecified:
        raise SeedtopicsError(f"“{host}” tells the app where to listen, but leads raters nowhere. {advice}")
    if not (is_whole and (number or _HOST_NAME.fullmatch(host))) or "@" in parts.netloc:
        raise SeedtopicsError(f"“{typed}” is not an address that a browser can open. {advice}")
    return f"{parts.scheme}://{parts.netloc}"


def doubt_about(address: str, listening_on: str | None, port: int) -> str:
    """Why others may not reach the app there, in Markdown, or nothing."""
    parts = urlsplit(address)
    if is_loopback(parts.hostname):
        return f"With this address, the links work on this machine only. {_HOW_TO_SHARE}"
    if parts.scheme == "https":
        return ""
    if (parts.port or 80) != port:
        return f"The app is on port {port}. Unless something forwards to it, end the address with `:{port}`."
    if is_loopback(listening_on):
        return f"The app listens on this machine only, so these links lead nowhere yet. {_HOW_TO_SHARE}"
    return ""
