"""Serving the page with Waitress."""

import logging
import os
import socket
import threading
import webbrowser

import waitress

from sayso.errors import SaysoError
from sayso.labelling.administration import LARGEST_UPLOAD
from sayso.labelling.app import create_app
from sayso.labelling.site import Site
from sayso.labelling.store import Store, new_secret

_THREADS = 8


class Listener:
    """Takes its port at once, so that a busy one is reported before any work is spent."""

    def __init__(self, host: str, port: int, url: str | None = None) -> None:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        if not host:
            raise SaysoError("the host is empty. Give one such as 127.0.0.1.")
        try:
            self._socket = socket.create_server((host, port), family=family)
        except OSError as error:
            cause = os.strerror(error.errno) if error.errno and error.errno > 0 else "no such host"
            raise SaysoError(
                f"cannot listen on {host}, port {port}: {cause}. If sayso label is running "
                "already, use its link. Otherwise choose another --port or --host."
            ) from error
        self.site = Site(host, self._socket.getsockname()[1], url)

    def serve(self, store: Store, model: str, *, browser: bool = False) -> None:
        """Returns when interrupted. `model` proposes labels for tasks made on the page."""
        # Other users can read a browser's command line, so it gets a ticket that works once.
        tickets = [new_secret()] if browser else []
        server = waitress.create_server(
            create_app(store, self.site, model, tickets),
            sockets=[self._socket],
            threads=_THREADS,
            max_request_body_size=LARGEST_UPLOAD,
            ident="sayso",
        )
        # It warns whenever a request waits for a thread, which is no fault.
        logging.getLogger("waitress.queue").setLevel(logging.ERROR)
        for link in map(self.site.link, tickets):
            threading.Thread(target=webbrowser.open, args=[link], daemon=True).start()
        server.run()
