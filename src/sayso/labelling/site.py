"""Where the page lives, and so which Host and Origin headers belong to it."""

import ipaddress
import socket
from urllib.parse import urlsplit

from sayso.errors import SaysoError

_LOOPBACK_NAMES = ("localhost", "127.0.0.1", "::1")


class Site:
    """A server on `host` and `port`. `url` is its public address, if a proxy stands before it."""

    def __init__(self, host: str, port: int, url: str | None = None) -> None:
        address = _ip_address(host)
        self.is_loopback = host == "localhost" or bool(address and address.is_loopback)
        self._is_everywhere = bool(address and address.is_unspecified)
        name = socket.gethostname().lower() if self._is_everywhere else host.lower()
        self.url = f"http://{f'[{name}]' if ':' in name else name}:{port}/"
        self._public_origin = None
        if url is not None:
            if not (url.startswith(("http://", "https://")) and _host_name(url)):
                raise SaysoError(f"'{url}' is not an address. Write it as https://example.org/.")
            self.url = f"{url.rstrip('/')}/"
            self._public_origin = f"{urlsplit(url).scheme}://{urlsplit(url).netloc.lower()}"
        self._names = {*_LOOPBACK_NAMES, name, _host_name(self.url)}

    @property
    def is_exposed(self) -> bool:
        return not self.is_loopback and self.url.startswith("http:")

    @property
    def is_private(self) -> bool:
        """Whether links work on this machine only."""
        return self.is_loopback and self._public_origin is None

    def link(self, secret: str) -> str:
        # Browsers never send a fragment, so the secret stays out of logs and Referer headers.
        return f"{self.url}#{secret}"

    def accepts_host(self, header: str) -> bool:
        """The port is free to differ, as it does through a tunnel.

        Only a name can be rebound by a hostile page, so a number is safe wherever it can arrive.
        """
        name = _host_name(f"//{header}")
        return name in self._names or (self._is_everywhere and _ip_address(name) is not None)

    def accepts_origin(self, origin: str | None, host: str) -> bool:
        return origin is None or origin.lower() in (f"http://{host.lower()}", self._public_origin)


def _host_name(url: str) -> str:
    try:
        return urlsplit(url).hostname or ""
    except ValueError:
        return ""


def _ip_address(name: str) -> ipaddress.IPv4Address | ipaddress.IPv6Address | None:
    try:
        return ipaddress.ip_address(name)
    except ValueError:
        return None
