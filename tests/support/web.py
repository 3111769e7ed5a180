"""Calls the JSON API."""

import json
import urllib.request
from urllib.error import HTTPError


def fetch(service, route, body=None, **headers):
    data = body if isinstance(body, bytes | None) else json.dumps(body).encode()
    try:
        with urllib.request.urlopen(urllib.request.Request(f"http://{service.address}{route}", data, headers)) as reply:
            return reply.status, json.load(reply), reply.headers
    except HTTPError as error:
        with error:
            return error.code, json.load(error), error.headers
