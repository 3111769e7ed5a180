"""What a cook does and sees on the page."""

from playwright.sync_api import expect

expect.set_options(timeout=30_000)
DESKTOP = {"viewport": {"width": 1280, "height": 900}}
PHONE = {"viewport": {"width": 360, "height": 740}, "has_touch": True, "is_mobile": True}


def settled(page, state="ready", card="#answer"):
    expect(page.locator(card)).to_have_attribute("data-state", state)
    return page


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()
    return page


def example(page, name):
    return settled(press(page, name))


def write(page, lines, **fields):
    for field, text in (fields | {"lines": lines}).items():
        page.locator(f"#{field.rstrip('_')}").fill(text)
    return settled(page)


def paste(page, text):
    """Over all that the list of ingredients holds."""
    page.evaluate("text => navigator.clipboard.writeText(text)", text)
    page.locator("#lines").press("Control+a")
    page.keyboard.press("Control+v")
    return page


def amount(page, name):
    return page.get_by_label(f"amount of {name}")


def set_amount(page, name, text):
    amount(page, name).fill(text)
    page.keyboard.press("Enter")
    return page


def make(page, size):
    page.locator("#size").fill(str(size))
    return page


def shown(page):
    """Each row's amount and name, once the answer is there."""
    script = """rows => rows.map(row =>
        [row.querySelector('textarea')?.value, (row.querySelector('.name') ?? row).textContent])"""
    return [" ".join(filter(None, parts)) for parts in settled(page).locator(".row").evaluate_all(script)]


def displays(result):
    """What `shown` should be for this result."""
    return [
        f"{line.estimate.text} {line.name}" if line.estimate and line.estimate.discretionary else line.display
        for line in result.ingredients
    ]


def written(page, field="lines"):
    return page.locator(f"#{field}").input_value()


def recipes(page):
    return page.locator("#recipes option").all_text_contents()


def clipboard(page):
    expect(page.get_by_role("button", name="Copied")).to_be_visible()
    return page.evaluate("navigator.clipboard.readText()")
