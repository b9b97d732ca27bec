"""Which web pages may call the server. A browser lets any page send requests, even to the user's own machine."""

import ipaddress
import re
from collections.abc import Iterable
from urllib.parse import urlsplit

from nardy._support import checks
from nardy.server.refusals import RefusalError


def _origin(text: str) -> str:
    """Writes an origin as browsers send it. Any other text would silently match nothing."""
    if not re.fullmatch(r"\*|[a-z][a-z0-9+.-]*://[^/\s*,?#]+/?", origin := text.lower()):
        raise checks.refusal("an origin", text, "a scheme and a host such as https://example.org, or *")
    return re.sub(r"^(http:.*):80$|^(https:.*):443$", r"\1\2", origin.removesuffix("/"))


def _name_in(address: str) -> str:
    """The host of a URL, with no port. It is empty if the URL is malformed."""
    try:
        return (urlsplit(address).hostname or "").removesuffix(".")
    except ValueError:
        return ""


def _is_loopback(name: str) -> bool:
    try:
        return ipaddress.ip_address(name).is_loopback
    except ValueError:
        return name == "localhost" or name.endswith(".localhost")


class Sites:
    def __init__(self, origins: Iterable[str], loopback_name: str | None) -> None:
        """`loopback_name` is the name by which the server listens, if it listens on loopback alone."""
        self.origins = [*map(_origin, origins)]
        self.is_on_loopback = loopback_name is not None
        self._names = {*map(_name_in, self.origins), (loopback_name or "").lower()} - {""}

    def refusal(self, host: str | None, origin: str | None) -> RefusalError | None:
        """Says why a request with these headers is refused, if it is.

        A site can point a name of its own at loopback. Its pages then seem to be ours, and only the Host tells.
        """
        if "*" in self.origins:
            return None
        if self.is_on_loopback and host is not None:
            name = _name_in(f"//{host}")
            if not (_is_loopback(name) or name in self._names):
                cause = f"this server does not answer to the Host {checks.quoted(host)}; --cors allows a site"
                return RefusalError(cause, 403, "other_site", {"host": host})
        if origin is None or origin.lower() in (*self.origins, f"http://{host}".lower(), f"https://{host}".lower()):
            return None
        cause = f"pages from the Origin {checks.quoted(origin)} may not call this server; --cors allows a site"
        return RefusalError(cause, 403, "other_site", {"origin": origin})
