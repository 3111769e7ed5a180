"""The page in headless Chromium, against the real services."""

import json
import subprocess
import sys

import pytest
from playwright.sync_api import expect, sync_playwright

from support.processes import program

expect.set_options(timeout=20_000)


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program("chromium"))


@pytest.fixture
def visit(browser, stack):
    """Opens the page, and afterwards checks that it threw nothing and asked no other host."""
    context, faults = browser.new_context(permissions=["clipboard-read", "clipboard-write"]), []

    def open_page(service=stack["web"]):
        page, home = context.new_page(), f"http://{service.address}/"
        page.on("pageerror", faults.append)
        page.on("request", lambda request: request.url.startswith(home) or faults.append(request.url))
        page.goto(home)
        return page

    yield open_page
    context.close()
    assert faults == []


def settled(page, state="ready"):
    expect(page.locator("#answer")).to_have_attribute("data-state", state)
    return page


def example(page, name):
    page.get_by_role("button", name=name).click()
    return settled(page)


def amount(page, name):
    return page.get_by_label(f"amount of {name}")


def test_typing_brings_marked_estimates_with_ranges_and_alternatives(visit):
    page = settled(visit(), "empty")
    page.get_by_label("Ingredients").fill("2 cups flour\n\nmilk")
    row = settled(page).locator(".row.estimated")
    expect(row.locator(".badge")).to_have_text("estimate")
    expect(row.locator(".range svg .band")).to_be_attached()
    expect(page.locator(".row.given input")).to_have_value("2 cups")
    other = row.locator(".chips button").first
    chosen = other.get_attribute("aria-label").removeprefix("Use ")
    other.click()
    expect(page.locator("#lines")).to_have_value(f"2 cups flour\n\n{chosen}")
    page.locator("#lines").fill("")
    expect(settled(page, "empty").locator(".row")).to_have_count(0)


def test_a_pasted_recipe_fills_every_field(visit):
    page = visit()
    page.evaluate(
        "text => navigator.clipboard.writeText(text)",
        "Flapjack\nServes 6\n\nIngredients\noats\n100 g butter\nMethod\nBake.",
    )
    page.locator("#lines").press("Control+v")
    for field, value in {"title": "Flapjack", "servings": "6", "lines": "oats\n100 g butter"}.items():
        expect(page.locator(f"#{field}")).to_have_value(value)


def test_editing_an_amount_by_keyboard_re_estimates_the_rest_and_keeps_the_focus(visit):
    page = visit()
    page.locator("#lines").fill("1 cup flour\n1 egg\nmilk")
    before = amount(settled(page), "milk").input_value()
    amount(page, "flour").focus()
    page.keyboard.press("Control+a")
    page.keyboard.type("8 cups")
    page.keyboard.press("Tab")
    expect(amount(settled(page), "egg")).to_be_focused()
    page.keyboard.type("8\n")
    expect(page.locator("#lines")).to_have_value("8 cups flour\n8 egg\nmilk")
    expect(amount(settled(page), "milk")).not_to_have_value(before)


def test_servings_rescale_without_piling_up_rounding_and_units_switch(visit):
    page = example(visit(), "Pancakes")
    for servings, flour in (("7", "3 1/2 cups"), ("1", "1/2 cup"), ("4", "2 cups")):
        page.get_by_label("Servings", exact=True).fill(servings)
        expect(amount(settled(page), "flour")).to_have_value(flour)
    page.get_by_text("Metric").click()
    expect(amount(settled(page), "flour")).to_have_value("475 ml")
    assert amount(page, "buttermilk").input_value().endswith(" ml")


def test_a_first_servings_only_states_the_size(visit):
    page = visit()
    page.locator("#lines").fill("2 cups flour")
    for digit in "12":
        page.locator("#servings").press(digit)
        settled(page)
    expect(page.locator("#lines")).to_have_value("2 cups flour")


def test_a_suspect_amount_is_flagged_and_can_be_mended(visit):
    suspect = example(visit(), "Spot the typo").locator(".row.suspect")
    expect(suspect.locator(".name")).to_have_text("salt")
    expect(suspect).to_contain_text("expected")
    suspect.get_by_role("button").click()
    expect(suspect).to_have_count(0)


def test_copy_the_question_and_both_snippets_work(visit, stack):
    program("curl")
    page = example(visit(), "Prawn curry")
    page.get_by_label("Title").fill('Mum\'s "best" $(curry) \\')
    settled(page).get_by_role("button", name="Copy as text").click()
    assert f"about {amount(page, 'ground cumin').input_value()} ground cumin" in page.evaluate(
        "navigator.clipboard.readText()"
    )

    def run_snippets():
        source = page.locator("#python").inner_text().replace("127.0.0.1:50051", stack["orchestrator"].address)
        answer = json.loads(subprocess.check_output(["bash", "-c", page.locator("#curl").inner_text()]))
        return answer, subprocess.check_output([sys.executable, "-c", source], text=True).splitlines()

    answer, printed = run_snippets()
    assert answer["result"]["title"] == page.locator("#title").input_value()
    assert printed == [line["display"] for line in answer["result"]["ingredients"]]
    page.locator("#target").fill("ginger")
    page.locator("#target").press("Enter")
    answer, printed = run_snippets()
    expect(page.locator("#asked strong")).to_have_text(answer["estimate"]["text"])
    assert printed == [answer["estimate"]["text"]]


def test_a_slow_old_answer_never_replaces_a_newer_one(visit):
    page, held = visit(), []
    page.route("**/v1/check", lambda route: held.append((route, route.fetch())), times=1)
    with page.expect_request("**/v1/check"):
        page.locator("#lines").fill("old salt")
    settled(page, "loading").locator("#lines").fill("new sugar")
    expect(settled(page).locator(".name")).to_have_text("new sugar")
    route, response = held[0]
    route.fulfill(response=response)
    page.evaluate("fetch('v1/info').then(reply => reply.json())")
    expect(page.locator(".name")).to_have_text("new sugar")


def test_a_stopped_back_end_shows_an_error_and_no_old_answer(visit, fleet, targets):
    orchestrator = fleet.orchestrator(targets)
    page = example(visit(fleet.serve("web", f"--target={orchestrator.address}")), "Pancakes")
    orchestrator.stop()
    page.get_by_label("Title").fill("Waffles")
    expect(settled(page, "error").get_by_role("alert")).to_contain_text("the orchestrator is unavailable")
    expect(page.locator(".row")).to_have_count(0)
    fleet.again(orchestrator)
    page.get_by_role("button", name="Try again").click()
    expect(settled(page).locator(".row")).to_have_count(9)


def test_a_token_is_asked_for(visit, fleet, stack, tmp_path):
    (tmp_path / "token").write_text("sesame")
    page = visit(fleet.serve("web", f"--target={stack['orchestrator'].address}", f"--token-file={tmp_path / 'token'}"))
    page.locator("#lines").fill("salt")
    settled(page, "error").get_by_label("Token").fill("sesame")
    page.keyboard.press("Enter")
    assert "sesame" not in settled(page).locator("main").inner_text()


def test_markup_stays_text_in_every_field(visit):
    page, markup = visit(), "<img src=x onerror=alert(1)><b id=pwned>&lt;i id=pwned&gt;"
    for field in ("title", "tags", "lines"):
        page.locator(f"#{field}").fill(f"salt {markup}\nFor the {markup}:" if field == "lines" else markup)
    settled(page).locator(".row input").fill(markup)
    page.keyboard.press("Enter")
    settled(page).locator("#target").fill(f"salt {markup}")
    page.keyboard.press("Enter")
    expect(page.locator("#asked")).to_contain_text(markup)
    expect(page.locator("#curl")).to_contain_text(markup)
    expect(page.locator("main img, #pwned")).to_have_count(0)


def test_nothing_overflows_a_phone(visit):
    page = visit()
    page.set_viewport_size({"width": 360, "height": 740})
    page.locator("#lines").fill("1 cup " + "x" * 200 + "\nsalt, to taste")
    assert settled(page).evaluate("document.documentElement.scrollWidth") == 360
