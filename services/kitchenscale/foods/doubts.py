"""Says how likely each weighed line is to be right, and why it may not be.

A line is right unless its energy is far off: by half again, and by 50 kcal. A logistic model gives the odds against
that. The features of a line's text are scored once, by `line_risk`. Those of its figures are added by `judge`.
"""

import math
from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from kitchenscale.foods.entries import FAR_KCAL, FAR_RATIO, PLAIN, is_far_off
from kitchenscale.foods.grams import LOST_GRAMS, Rate
from kitchenscale.foods.identifying import Identified
from kitchenscale.foods.names import FALLBACK, STAND_IN
from kitchenscale.foods.terms import CHANGES, HARMLESS, KIND, MULTIPACK, PACKS, PARTLY, ROUGH_VOLUMES, TERM_EFFECTS
from kitchenscale.foods.totals import Z80, Spans
from kitchenscale.foods.usual import Usual, is_common
from kitchenscale.foods.weights import weights_of
from kitchenscale.measures.units import COUNT
from kitchenscale.reading.vocabulary import ENGLISH

USUAL_THRESHOLD = 0.95
FIGURES = ("stake", "energy", "interval", "too much", "too little")  # the features that `figure_features` gives
# Each reason for a doubt, with the first words of the features that speak for it.
_REASONS = {"weak_match": ("match", "fallback", "rare"), "unexplained_words": ("leftover",),
            "ambiguous_food": ("close", "choice", "rival"), "several_foods": ("shared",),
            "rough_weight": ("basis", "rough")}  # fmt: skip
_REASON_OF = {word: reason for reason, words in _REASONS.items() for word in words}
_WORTH_SAYING = 0.45  # of the log odds
_CLOSE = 0.9  # the name model's probability, below which another food is nearly as likely
_CLOSE_ODDS = -2.5  # likewise, as the log odds of another reading
_UNUSUAL = 1.5  # standard deviations from a food's usual grams
_BOTH_WAYS = np.array([[1.0], [-1.0]])
# Words that are harmless but after some foods, where they name a part or a product: "apple crisp".
_PARTS = ("heart", "meat", "pulp", "root", "skin", "top", "liquid", "pod", "rib", "bite", "crisp", "log", "cup")
_WEIGHT_WORDS = frozenset(("g", "gram", "kg", "lb", "pound", "oz", "ounce"))
_SLIGHT = ("herb", "spice", "greens", "water")  # no piece of these has much energy
_LARGE_PIECE, _CUT_FROM_IT = 700, frozenset(("piece", "spear", "pod", "segment", "section"))
_SWELL = ("grain", "pasta")
_TAKES_THE_CHOICE = 0.25  # the chance that a cook takes a line's second food
_USUAL_KCAL, _MUCH_AT_STAKE = (
    2.5,
    150,
)  # of a gram of an unknown food; and the energy from which a wrong food is far off
_MOVES_A_RECIPE = 0.1  # of its energy
_LEAST_RISK = 0.001
_KCAL_FLOOR = 10  # added to energies, so that an interval from zero has a ratio
_LOGISTIC = 1.7  # brings the logistic curve near to the normal one; its longer tails suit real errors


class Risk(NamedTuple):
    """What a line's text says against it."""

    log_odds: float = 0.0
    reasons: tuple[str, ...] = ()
    ruled_out: tuple[str, ...] = ()  # the reasons for which no threshold makes it sure


def text_features(food: Identified, kind: str | None, shared: bool, rate: Rate, language: str) -> list[str]:
    """Describe to the model how a line's food and its weight were found. `kind` is its amount's type."""
    entry, mention = food.entry, food.mention
    features = ["line", f"basis {'weight' if rate.basis == 'author' else rate.basis}"]
    if language != ENGLISH:
        features.append("foreign")
    if rate.portion in ROUGH_VOLUMES:
        features.append("rough")
    elif rate.basis == "portion" and rate.portion != PLAIN:
        features.append("basis pack" if rate.portion in PACKS else "basis cut")
    if rate.basis == "portion" and "baby" in mention.near and "baby" not in (rate.key, *mention.name):
        features.append("rough size")  # a mini muffin is a fifth of a muffin, and a baby leek half a leek
    if kind == COUNT and rate.basis != "author" and not _WEIGHT_WORDS.isdisjoint(mention.words - mention.name):
        features.append("rough count")  # the line has a weight that could not be used
    elif kind == COUNT and rate.basis != "author" and _is_unweighed_pack(food, rate):
        features += "rough count", "rough size"
    elif kind == COUNT and rate.basis != "author" and rate.portion == PLAIN and _is_another_piece(food, rate):
        features.append("rough size")
    if rate.portion in ("inch", "batch", "part"):
        features.append("rough size")
    if shared:
        features += "shared", "rough count"
    if food.match == "pinned":
        return features
    if food.match != "name":
        features.append(f"match {food.match}")
    if not is_common(entry):
        features.append("rare")
    if mention.mark == FALLBACK:
        features.append("fallback")
    said = {"leftover food"} if PARTLY in mention.words else set()
    for word, effect, last in food.leftover:
        if effect != HARMLESS and effect != KIND and word not in mention.near:
            said.add("leftover aside")
        elif effect != HARMLESS and effect != KIND:
            said.add(f"leftover {effect} last" if last else f"leftover {effect}")  # the last may be the noun
            if kind == COUNT:
                said.add("leftover of a count")  # it may say what is counted: "1 cone piloncillo"
        elif last and word not in TERM_EFFECTS and (effect == KIND or word in _PARTS):
            said.add("leftover part")  # "lamb fat"
    features += sorted(said)
    if mention.certainty < _CLOSE:
        features.append("close")
    if food.rival and food.rival.log_odds > _CLOSE_ODDS:
        features.append("rival")
    if "cooked" in mention.words and "cooked" in entry.forms and entry.category.name in _SWELL and not mention.choices:
        features.append("rival cooked")  # "2 cups rice, cooked" may have been measured before or after
    if mention.also and not all(map(entry.is_like, mention.also)):
        features.append("choice")
    return features


def _is_unweighed_pack(food: Identified, rate: Rate) -> bool:
    """Whether one piece was weighed for a pack of many: "a six-pack of beer", "1 tin shortbread"."""
    if MULTIPACK in food.mention.near and not food.mention.portions:
        return True
    named = food.mention.near - food.mention.name - {"package"}  # "12 cannelloni tubes" counts no packs
    return rate.portion == PLAIN and any(pack in food.lead or pack in named for pack in PACKS)


def _is_another_piece(food: Identified, rate: Rate) -> bool:
    """Whether the piece that was weighed is its category's, a stand-in's, or the whole of what is cut up."""
    if rate.grams > _LARGE_PIECE and not _CUT_FROM_IT.isdisjoint(food.mention.near - food.mention.name):
        return True  # "2 spears pineapple"
    borrowed = rate.basis == "category" or food.mention.mark == STAND_IN
    return borrowed and food.entry.category.name not in _SLIGHT


def line_risk(food: Identified, kind: str | None, shared: bool, rate: Rate | None, language: str) -> Risk:
    """Score a line's text. `rate` is None if it has no weight at all."""
    ruled_out: tuple[str, ...] = ("unknown_food",) if food.match == "unknown" else ()
    if kind is None or rate is LOST_GRAMS:
        ruled_out += ("unreadable_amount",)
    if food.leftover and CHANGES in [word.effect for word in food.leftover]:
        ruled_out += ("unexplained_words",)  # its sugar or its salt is wrong, even if its energy is not far off
    if rate is None or food.match == "unknown":
        return Risk(math.inf, (), ruled_out)
    return _scored(ruled_out, *text_features(food, kind or COUNT, shared, rate, language))


@cache  # a few hundred sets of features ever occur
def _scored(ruled_out: tuple[str, ...], *features: str) -> Risk:
    weights = weights_of("doubt")
    telling = [_REASON_OF.get(feature.partition(" ")[0]) for feature in features if weights[feature] > _WORTH_SAYING]
    return Risk(weights.score(features), tuple(dict.fromkeys(filter(None, telling))), ruled_out)


def interval_risk(kcal: Spans, slack: NDArray[np.float64] | float = FAR_KCAL) -> NDArray[np.float64]:
    """Give the chance that each energy is off by half again and by `slack` kcal, from its own interval."""
    value, low, high = (kcal + _KCAL_FLOOR).T
    room = np.array([FAR_RATIO * (value + slack) / value, value / np.maximum((value - slack) / FAR_RATIO, 1e-9)])
    spreads = np.maximum(np.log([high / value, value / low]) / Z80, 1e-3)
    above, below = 1 / (1 + np.exp(np.minimum(_LOGISTIC * np.log(room) / spreads, 50)))
    risk: NDArray[np.float64] = above + below
    return risk


def figure_features(
    kcal: Spans, grams: NDArray[np.float64], usual: Usual, servings: NDArray[np.float64], risk: NDArray[np.float64]
) -> NDArray[np.float64]:
    """Give each line's FIGURES, as rows. `servings` are 0 where they are unknown."""
    surprise = usual.surprise(grams, servings)
    stake = np.log(np.minimum(np.maximum(kcal[:, 0], _USUAL_KCAL * grams) / _MUCH_AT_STAKE + 0.02, 1))
    excesses = np.minimum(np.maximum(surprise * _BOTH_WAYS - _UNUSUAL, 0), 4)
    return np.array([stake, np.log1p(kcal[:, 0] / FAR_KCAL), np.log(risk + _LEAST_RISK), *excesses])


class Verdicts(NamedTuple):
    """For each of some foods."""

    probability: NDArray[np.float64]
    interval_risk: NDArray[np.float64]
    unusual: NDArray[np.bool]
    choice: NDArray[np.bool]  # another food that the line offers would be far off


def judge(
    log_odds: NDArray[np.float64],
    kcal: Spans,
    kcal_of_choice: NDArray[np.float64],
    grams: NDArray[np.float64],
    usual: Usual,
    servings: NDArray[np.float64],
    estimated: NDArray[np.bool],
    recipe_kcal: NDArray[np.float64],
) -> Verdicts:
    """Add the figures' evidence to `log_odds`. An estimate's interval is calibrated, and counts as it is.

    An amount that the recipe leaves open has no true figure, so it is far off only if it moves the recipe's energy too.
    """
    risk = interval_risk(kcal, np.maximum(FAR_KCAL, estimated * _MOVES_A_RECIPE * recipe_kcal))
    weights = weights_of("doubt")
    figures = figure_features(kcal, grams, usual, servings, np.where(estimated, 0, risk))
    evidence = np.array([weights[feature] for feature in FIGURES])[:, None] * figures
    choice = is_far_off(kcal[:, 0], kcal_of_choice)
    probability = (
        (1 - estimated * risk)
        * (1 - _TAKES_THE_CHOICE * choice)
        / (1 + np.exp(np.minimum(log_odds + evidence.sum(axis=0), 50)))
    )
    return Verdicts(probability, risk, evidence[-2] + evidence[-1] > _WORTH_SAYING, choice)


def reasons(risks: Sequence[Risk], unusual: bool, choice: bool, wide: bool, estimated: bool, rule: str) -> list[str]:
    """List why a line is unsure, the gravest first. There is always one reason."""
    found = [reason for risk in risks for reason in risk.ruled_out]
    found += (
        ["unusual_amount"] * unusual
        + ["ambiguous_food"] * choice
        + [reason for risk in risks for reason in risk.reasons]
    )
    if wide or not found:
        by_use = rule in ("frying_oil", "marinade", "coating", "to_serve", "cooking_water")
        found.append("uncertain_use" if by_use else "estimated_amount" if estimated else "rough_weight")
    return list(dict.fromkeys(found))
