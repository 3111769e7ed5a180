"""The English spellings of units that ingredient lines may use, for callers who name a unit apart from a line."""

import re

from kitchenscale_client.enums import UNIT

_SPELLINGS = {
    "cup": "cup cupful c",
    "tablespoon": "tablespoon tablespoonful tablespoonsful tb tbs tbsp tblsp tblspn tbspn tbl tbps tblsn tabls",
    "teaspoon": "teaspoon teaspoonful teaspoonsful teasp tsp tspn ts t",
    "dessertspoon": "dessertspoon dessertspoonful dstspn dsp",
    "fluid_ounce": "floz flounce fluidoz fluidounce",
    "lb": "pound lb #",
    "ounce": "ounce oz",
    "kg": "kilo kilogram kilogramme kg",
    "g": "gram gramme gm gr g",
    "mg": "milligram milligramme mg",
    "ml": "milliliter millilitre ml cc",
    "cl": "centiliter centilitre cl",
    "dl": "deciliter decilitre dl",
    "l": "liter litre ltr lt l",
    "pinch": "pinch pn",
    "dash": "dash ds",
    "drop": "drop",
    "pint": "pint pt",
    "quart": "quart qt",
    "gallon": "gallon gal",
    # What a line counts: packs, portions, and words that only say "so many".
    "piece": """can tin cn jar pack packet package pkg pkt pk box bag pouch bottle carton container tub pot punnet tube
        envelope sachet env block bar clove bunch bundle handful sprig branch stalk rib stem spear stick head bulb ear
        cob leaf leaves slice rasher strip sheet wedge cube square piece chunk pc knob pat ball scoop dollop twist grind
        grinding splash drizzle glug squeeze shot loaf loaves link mug batch serving recipe quantity quantities part
        no whole each ea""",
}
_UNITS = {spelling: unit for unit, spellings in _SPELLINGS.items() for spelling in spellings.split()}
_IGNORED = re.compile(r"[\s._()-]")


def unit_named(spelling: str) -> str | None:
    """The contract's name for a unit: "tbsp" is "tablespoon", and "clove" or "can" is "piece". None if unknown.

    Case makes no difference, except that "T" is a tablespoon and "t" a teaspoon.
    """
    if spelling in UNIT.number:
        return spelling
    word = _IGNORED.sub("", spelling)
    if word == "T":
        return "tablespoon"
    word = word.lower()
    forms = (word, word.removesuffix("s"), word.removesuffix("es")) if len(word) > 2 else (word,)
    return next((_UNITS[form] for form in forms if form in _UNITS), None)


def counted_name(spelling: str, name: str) -> str:
    """The name with a spelling that says what is counted, so that 2 "cloves" of "garlic" stay "cloves garlic"."""
    word = _IGNORED.sub("", spelling).lower()
    says_nothing = word in ("piece", "pieces", "pc", "pcs", "no", "nos", "each", "ea")
    return name if says_nothing or unit_named(spelling) != "piece" else f"{spelling.strip()} {name}"
