"""Carries out requests one at a time, each as a whole or not at all."""

import re
import threading
from collections import defaultdict
from http import HTTPStatus

from roombooklib import fields, routes, waiting
from roombooklib.faults import require
from roombooklib.request import Request
from roombooklib.site import Site
from roombooklib.views import Json


class Service:
    def __init__(self) -> None:
        self.sites: defaultdict[str, Site] = defaultdict(Site)
        self.lock = threading.Lock()

    def answer(self, request: Request) -> tuple[HTTPStatus, Json]:
        route, (name, *arguments) = routes.find(request)
        with self.lock:
            while self.sites[name].now < request.now:
                waiting.tick(self.sites[name], request.now)
            if request.method == "GET":
                return route.status, route.handler(self.sites[name], request, *arguments)
            require(re.fullmatch(fields.NAME, request.user), "no_user")
            draft = self.sites[name].draft()
            body = route.handler(draft, request, *arguments)
            self.sites[name] = draft
            return route.status, body
