"""Turns a weighed food into what must be bought for it: its product, and grams or pieces as a shop sells them."""

import math
from collections.abc import Container, Iterator, Sequence
from typing import NamedTuple

from kitchenscale.foods.entries import PLAIN
from kitchenscale.foods.grams import LOST_GRAMS, rate_of
from kitchenscale.foods.identifying import Identified
from kitchenscale.foods.line_foods import LineFood, in_its_recipe, line_food
from kitchenscale.foods.products import Product, Products
from kitchenscale.foods.purchases import Counted
from kitchenscale.foods.recipes import FoodLine, FoodRecipe
from kitchenscale.foods.table import FoodTable
from kitchenscale.foods.terms import PACKS
from kitchenscale.foods.totals import ERROR_CORRELATION
from kitchenscale.measures.units import COUNT, VOLUME
from kitchenscale.reading import read_line

Span = tuple[float, float, float]  # a value, and the ends of its 80% interval


class RecipeFoods(NamedTuple):
    """A recipe with what `line_food` gave for each of its lines."""

    recipe: FoodRecipe
    foods: Sequence[LineFood | None]
    factor: float  # how many times over it is made
    texts: Sequence[str]  # its lines as written, with the headings


class Need(NamedTuple):
    """What one food of a line needs, at its recipe's written size."""

    product: Product
    found: Identified
    line: FoodLine
    products: Products  # of its language
    grams: Span | None = None  # to buy, with the interval's ends; None if the amount is unreadable
    counted: Counted | None = None
    part: str = PLAIN  # of the product, if only one is used: the juice of a lemon, the yolk of an egg
    guessed: bool = False

    @property
    def name(self) -> str:
        """The product in the line's words."""
        return self.products.name(self.found, self.line, self.product)

    @property
    def is_water(self) -> bool:
        """Whether it is tap water. What follows the word, as in "water (110 degrees)", changes nothing."""
        return self.product.entry.id == "water" and self.product.words.isdisjoint(self.found.mention.near)


class Needs:
    """Finds the needs of the foods of one call."""

    def __init__(self, table: FoodTable, sold: Container[Product] | None = ()) -> None:
        """Juice and yolks come of whole fruit and eggs, but for those that are `sold`. With None, all are."""
        self._table, self._sold = table, sold
        self._products: dict[str, Products] = {}
        self._found: dict[int, tuple[LineFood, Need]] = {}  # by the food's id(), as recipes share their lines' foods

    def of_recipe(self, foods: RecipeFoods) -> Iterator[tuple[int, Need, int, float]]:
        """Give, for each food of each line: the line's index, the need, its allergens, and what multiplies it."""
        recipe = foods.recipe
        for index, (line, first) in enumerate(zip(recipe.lines, foods.foods, strict=True)):
            if not (line and first):
                continue
            factor = 1 if index in recipe.fixed else foods.factor
            for food in (first, *first.further):
                if food.rival or food.per_person:
                    food = in_its_recipe(food, recipe)
                if (found := self._found.get(id(food))) is None:
                    found = self._found[id(food)] = food, self._of(food, line, recipe.language, bool(recipe.servings))
                yield index, found[1], food.allergens, factor

    def _of(self, food: LineFood, line: FoodLine, language: str, servings_known: bool = True) -> Need:
        products = self._products.get(language) or self._products.setdefault(language, Products(self._table, language))
        found, bought = food.found, food.bought
        if bought is None or (food.per_person and not servings_known):
            return Need(products.of(found, line), found, line, products)
        own, entry = bought.line, found.entry
        product, part, counted, scale = products.of(found, own), PLAIN, None, 1.0
        if "bought" in entry.forms and self._comes_of_a_whole(product, own):
            product = Product(self._table.entries[entry.forms["bought"]], product.words)
            if product.entry.category.name in ("fruit", "egg") and entry.edible_share == 1:  # not a knob of butter
                part = PLAIN if {"juice", "zest"} <= found.mention.words else entry.id
                scale = food.factors.bought if food.rule == "juice_or_zest" else 0
                scale = scale or product.entry.pieces[PLAIN] / entry.pieces[PLAIN]
                if own.type == COUNT and bought.rate.portion == PLAIN:
                    counted = Counted(PLAIN, own.amount or 0, bought.grams * scale)
        elif own.type == COUNT:
            if bought.rate is not LOST_GRAMS:
                counted = Counted(bought.rate.portion, own.amount or 0, bought.grams)
        elif own.parts and own.parts.packs and own.parts.size and not (own.estimated or own.shared):  # "2 (14 oz) cans"
            portion = own.parts.container_key or rate_of(found, COUNT).portion
            portion = "package" if own.parts.container_key and portion not in (*PACKS, *entry.pieces) else portion
            counted = Counted(portion, own.parts.packs, bought.grams, own.parts.size)
        elif own.type == VOLUME:  # a cup of chopped onion has lost its skin
            scale = 1 / (entry.edible_share * entry.drained_share or 1)
        value, low, high = food.grams
        guessed = own.estimated or own.shared or line.unit is None or bought.rate is LOST_GRAMS
        return Need(product, found, own, products, (value * scale, low * scale, high * scale), counted, part, guessed)

    def of_line(self, line: FoodLine, language: str) -> Sequence[Need]:
        """Give the needs of a line that is in no recipe."""
        first = line_food(self._table, line, language)
        return [self._of(food, line, language) for food in (first, *first.further)]

    def _comes_of_a_whole(self, product: Product, line: FoodLine) -> bool:
        """Orange juice by the cup comes in a carton, and "bottled lime juice" in a bottle."""
        if self._sold is None:
            return False
        if line.type == COUNT:
            return True
        return not (product.entry.category.name == "drink" or product.words or product in self._sold)


def lone_line(text: str, language: str, region: str | None) -> FoodLine:
    """Read a line that is in no recipe."""
    reading = read_line(text, language, region)
    line = FoodLine(text, reading.name, region=region)
    if reading.measure:
        line = line.with_measure(reading.measure)
    return line.with_parts(language)


def summed(spans: Sequence[tuple[Span, bool]]) -> Span:
    """Add up spans. Their errors add in squares, but for a part that is common to those marked as estimates."""
    total = below = above = common_below = common_above = 0.0
    for (value, low, high), estimated in spans:
        own = 1 - ERROR_CORRELATION * estimated
        total, below, above = total + value, below + own * (value - low) ** 2, above + own * (high - value) ** 2
        if estimated:
            common_below, common_above = common_below + value - low, common_above + high - value
    below, above = below + ERROR_CORRELATION * common_below**2, above + ERROR_CORRELATION * common_above**2
    return total, max(0, total - math.sqrt(below)), total + math.sqrt(above)
