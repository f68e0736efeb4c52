"""Carries out requests one at a time, each as a whole or not at all."""

import re
import threading
from http import HTTPStatus

from roombooklib import fields, routes, waiting
from roombooklib.faults import require
from roombooklib.request import Request
from roombooklib.site import Site
from roombooklib.store import Store
from roombooklib.views import Json


class Service:
    def __init__(self, store: Store) -> None:
        self.store = store
        self.lock = threading.Lock()

    def answer(self, request: Request) -> tuple[HTTPStatus, Json]:
        route, (name, *arguments) = routes.find(request)
        with self.lock:
            self.advance(name, request.now)
            if request.method == "GET":
                return route.status, route.handler(self.view(name, request), request, *arguments)
            require(re.fullmatch(fields.NAME, request.user), "no_user")
            with self.store.step(name, request.user) as draft:
                return route.status, route.handler(draft, request, *arguments)

    def advance(self, name: str, target: int) -> None:
        while self.store.sites[name].now < target:
            with self.store.step(name, None) as draft:
                waiting.tick(draft, target)

    def view(self, name: str, request: Request) -> Site:
        """The site at the time that a request asks about."""
        site = self.store.sites[name]
        query = request.query({"as_of": fields.time})
        return site.as_of(query["as_of"]) if query else site
