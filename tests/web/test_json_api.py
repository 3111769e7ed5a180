import json
import urllib.request
from urllib.error import HTTPError

import pytest
from jsonschema import Draft202012Validator

from kitchenscale_client import Options, Recipe
from support.processes import free_port

RECIPE = {
    "id": "p",
    "title": "Pancakes",
    "servings": 4,
    "ingredients": ["2 cups flour", {"name": "milk", "unit": "ml"}, "salt"],
}


def fetch(service, route, body=None, **headers):
    data = body if isinstance(body, bytes | None) else json.dumps(body).encode()
    try:
        with urllib.request.urlopen(urllib.request.Request(f"http://{service.address}{route}", data, headers)) as reply:
            return reply.status, json.load(reply), reply.headers
    except HTTPError as error:
        return error.code, json.load(error), error.headers


@pytest.mark.parametrize(
    ("route", "body"),
    [
        ("/v1/predict", {"target": "eggs", "recipe": RECIPE}),
        ("/v1/complete", {"recipe": RECIPE, "options": {"system": "metric", "types": ["weight", "volume"]}}),
        ("/v1/check", {"recipe": RECIPE}),
        ("/v1/rescale", {"recipe": RECIPE, "servings": 8}),
        ("/v1/batch", {"recipes": [RECIPE, {"id": "empty"}]}),
        ("/v1/info", None),
    ],
)
def test_every_route_answers_as_its_openapi_says(stack, route, body):
    _, document, _ = fetch(stack["web"], "/openapi.json")
    status, answer, _ = fetch(stack["web"], route, body)
    (operation,) = document["paths"][route].values()
    assert (status, bool(answer)) == (200, True)
    for part, content in ((operation["responses"]["200"], answer), (operation.get("requestBody"), body)):
        if part:
            schema = part["content"]["application/json"]["schema"] | {"components": document["components"]}
            Draft202012Validator(schema).validate(content)


def test_the_answer_is_the_engines(stack, engine):
    body = {"recipe": {"ingredients": ["milk"]}, "options": {"unit": "ml"}}
    _, answer, headers = fetch(stack["web"], "/v1/complete", body, **{"X-Request-Id": "abc-1"})
    wanted = engine.complete_recipe(Recipe(["milk"]), Options(unit="ml")).ingredients[0].estimate
    (line,) = answer["result"]["ingredients"]
    assert (line["source"], line["estimate"]["unit"], line["estimate"]["low"]) == ("estimated", "ml", wanted.low)
    assert headers["X-Request-Id"] == "abc-1"


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        (b"{", "not valid JSON"),
        (b"\xff\xff", "not valid JSON"),
        (b"[]", "must be an object"),
        pytest.param(b"[" * 100_000, "nested too deeply", id="deep"),
        pytest.param(b" " * (5 << 20), "the limit is 4,194,304", id="large"),
        (b'{"recipe": {"servings": NaN}}', "servings"),
        (b'{"recipe": {"title": "\\ud800"}}', "title"),
        ({"recipe": {"serving": 4}}, "recipe has no field 'serving'"),
        ({"recipe": {"servings": "four"}}, "recipe.servings must be a number"),
        ({"recipe": {"ingredients": "salt"}}, "recipe.ingredients must be a list"),
        ({"recipe": {"ingredients": ["salt"] * 201}}, "the limit is 200"),
        ({"recipe": RECIPE, "options": {"system": "imperial"}}, "options.system must be one of: us, metric"),
    ],
)
def test_bad_input_gets_400_and_its_cause(stack, body, cause):
    status, answer, _ = fetch(stack["web"], "/v1/complete", body)
    assert (status, answer["error"]["code"]) == (400, "INVALID_ARGUMENT")
    assert cause in answer["error"]["message"]


def test_wrong_routes_and_a_missing_back_end(stack, fleet):
    assert [fetch(stack["web"], route)[0] for route in ("/v1/complete", "/v2/complete", "/../pyproject.toml")] == [
        405,
        404,
        404,
    ]
    status, answer, _ = fetch(fleet.serve("web", f"--target=127.0.0.1:{free_port()}"), "/v1/info")
    assert (status, answer["error"]["message"]) == (503, "the orchestrator is unavailable")
