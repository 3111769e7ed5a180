"""The methods that the clients and the embedded engines share. A subclass supplies the transport."""

from abc import ABC, abstractmethod
from collections.abc import AsyncGenerator, AsyncIterable, AsyncIterator, Generator, Iterable, Iterator
from contextlib import aclosing
from typing import Any, Self

from kitchenscale_client.errors import InvalidRecipe
from kitchenscale_client.foods import Food, ShoppingList
from kitchenscale_client.recipes import Ingredient, Options, Recipe, SizedRecipe
from kitchenscale_client.results import EditedLine, Info, Prediction, Result, SplitLine

Fields = dict[str, Any]  # of a request or a reply, under their names in the contract, and as Python records

TIMEOUT = 10.0  # seconds
BATCH_TIMEOUT = 120.0
_ANY_RECIPE = Recipe()


class Methods(ABC):
    """A `timeout` is in seconds, and covers any retries."""

    def predict_ingredient(
        self, target: str, recipe: Recipe | None = None, options: Options | None = None, *, timeout: float = TIMEOUT
    ) -> Prediction:
        """Estimate one ingredient's amount from the rest of a recipe."""
        fields = {"target": Ingredient(target).name, "recipe": recipe or Recipe(), "options": options}
        return Prediction(**self._call("PredictIngredient", timeout, **fields))

    def complete_recipe(self, recipe: Recipe, options: Options | None = None, *, timeout: float = TIMEOUT) -> Result:
        """Estimate every missing amount."""
        return _result(self._call("CompleteRecipe", timeout, recipe=recipe, options=options))

    def check_recipe(self, recipe: Recipe, options: Options | None = None, *, timeout: float = TIMEOUT) -> Result:
        """Complete the recipe, and judge each given amount against the rest."""
        return _result(self._call("CheckRecipe", timeout, recipe=recipe, options=options))

    def rescale_recipe(
        self,
        recipe: Recipe,
        options: Options | None = None,
        *,
        servings: float | None = None,
        factor: float | None = None,
        pieces: float | None = None,
        pan: str | None = None,
        have: str | None = None,
        timeout: float = TIMEOUT,
    ) -> Result:
        """Complete the recipe, then bring it and its method to a size that `SizedRecipe` takes, or only convert it."""
        size = _size(servings=servings, factor=factor, pieces=pieces, pan=pan, have=have)
        return _result(self._call("RescaleRecipe", timeout, recipe=recipe, options=options, **size))

    def weigh_recipe(
        self,
        recipe: Recipe,
        options: Options | None = None,
        *,
        servings: float | None = None,
        factor: float | None = None,
        pieces: float | None = None,
        pan: str | None = None,
        have: str | None = None,
        timeout: float = TIMEOUT,
    ) -> Result:
        """Complete the recipe, at another size if one is given, and add its foods, grams and nutrition."""
        size = _size(servings=servings, factor=factor, pieces=pieces, pan=pan, have=have)
        return _result(self._call("WeighRecipe", timeout, recipe=recipe, options=options, **size))

    def build_shopping_list(
        self,
        recipes: Iterable[Recipe | SizedRecipe],
        options: Options | None = None,
        *,
        stock: Iterable[str] = (),
        timeout: float = BATCH_TIMEOUT,
    ) -> ShoppingList:
        """List what to buy for the recipes, less the lines of `stock`. One recipe that is refused fails the call."""
        reply = self._call("BuildShoppingList", timeout, recipes=_sized(recipes), options=options, stock=_stock(stock))
        return ShoppingList(**reply)

    def list_foods(self, query: str = "", *, language: str = "", timeout: float = TIMEOUT) -> list[Food]:
        """List the foods that an Ingredient can be pinned to, or those that `query` may mean, the likeliest first."""
        reply = self._call("ListFoods", timeout, query=query, language=language)
        return list(reply["foods"])

    def split_lines(
        self, lines: Iterable[str], options: Options | None = None, *, language: str = "", timeout: float = TIMEOUT
    ) -> list[SplitLine]:
        """Cut each line round its amount, so that an editor can offer the amount as a field."""
        reply = self._call("SplitLines", timeout, lines=list(lines), language=language, options=options)
        return list(reply["lines"])

    def edit_line(
        self,
        line: str,
        amount: str,
        options: Options | None = None,
        *,
        factor: float = 1,
        shown_amount: str = "",
        language: str = "",
        timeout: float = TIMEOUT,
    ) -> EditedLine:
        """Write an amount that was typed at `factor` times the recipe's size into a line, at the recipe's own size."""
        asked = {"line": line, "amount": amount, "factor": factor, "shown_amount": shown_amount, "language": language}
        return EditedLine(**self._call("EditLine", timeout, options=options, **asked))

    def complete_recipes(
        self,
        recipes: Iterable[Recipe],
        options: Options | None = None,
        *,
        check: bool = False,
        weigh: bool = False,
        timeout: float = BATCH_TIMEOUT,
        **size: Any,
    ) -> list[Result]:
        """Complete a batch, at any size that `rescale_recipe` takes. A recipe that fails has its `error` set."""
        asked = {"options": options, "check": check, "weigh": weigh} | _size(**size)
        reply = self._call("CompleteRecipes", timeout, recipes=list(recipes), **asked)
        return list(reply["results"])

    def stream_recipes(
        self,
        recipes: Iterable[Recipe],
        options: Options | None = None,
        *,
        check: bool = False,
        weigh: bool = False,
        timeout: float | None = None,
        **size: Any,
    ) -> Generator[Result, None, None]:
        """Complete any number of recipes, in order, as `complete_recipes` does. Each has a deadline of its own."""
        asked = {"options": options, "check": check, "weigh": weigh} | _size(**size)
        yield from self._stream(({"recipe": recipe, **asked} for recipe in recipes), timeout)

    def get_info(self, *, timeout: float = TIMEOUT) -> Info:
        """The models, their devices and the limits."""
        return Info(**self._call("GetInfo", timeout))

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    @abstractmethod
    def close(self) -> None: ...

    @abstractmethod
    def _call(self, method: str, timeout: float, **fields: Any) -> Fields: ...

    @abstractmethod
    def _stream(self, requests: Iterator[Fields], timeout: float | None) -> Generator[Result, None, None]: ...


class AsyncMethods(ABC):
    """As `Methods`, for asyncio."""

    async def predict_ingredient(
        self, target: str, recipe: Recipe | None = None, options: Options | None = None, *, timeout: float = TIMEOUT
    ) -> Prediction:
        """Estimate one ingredient's amount from the rest of a recipe."""
        fields = {"target": Ingredient(target).name, "recipe": recipe or Recipe(), "options": options}
        return Prediction(**await self._call("PredictIngredient", timeout, **fields))

    async def complete_recipe(
        self, recipe: Recipe, options: Options | None = None, *, timeout: float = TIMEOUT
    ) -> Result:
        """Estimate every missing amount."""
        return _result(await self._call("CompleteRecipe", timeout, recipe=recipe, options=options))

    async def check_recipe(self, recipe: Recipe, options: Options | None = None, *, timeout: float = TIMEOUT) -> Result:
        """Complete the recipe, and judge each given amount against the rest."""
        return _result(await self._call("CheckRecipe", timeout, recipe=recipe, options=options))

    async def rescale_recipe(
        self,
        recipe: Recipe,
        options: Options | None = None,
        *,
        servings: float | None = None,
        factor: float | None = None,
        pieces: float | None = None,
        pan: str | None = None,
        have: str | None = None,
        timeout: float = TIMEOUT,
    ) -> Result:
        """Complete the recipe, then bring it and its method to a size that `SizedRecipe` takes, or only convert it."""
        size = _size(servings=servings, factor=factor, pieces=pieces, pan=pan, have=have)
        return _result(await self._call("RescaleRecipe", timeout, recipe=recipe, options=options, **size))

    async def weigh_recipe(
        self,
        recipe: Recipe,
        options: Options | None = None,
        *,
        servings: float | None = None,
        factor: float | None = None,
        pieces: float | None = None,
        pan: str | None = None,
        have: str | None = None,
        timeout: float = TIMEOUT,
    ) -> Result:
        """Complete the recipe, at another size if one is given, and add its foods, grams and nutrition."""
        size = _size(servings=servings, factor=factor, pieces=pieces, pan=pan, have=have)
        return _result(await self._call("WeighRecipe", timeout, recipe=recipe, options=options, **size))

    async def build_shopping_list(
        self,
        recipes: Iterable[Recipe | SizedRecipe],
        options: Options | None = None,
        *,
        stock: Iterable[str] = (),
        timeout: float = BATCH_TIMEOUT,
    ) -> ShoppingList:
        """List what to buy for the recipes, less the lines of `stock`. One recipe that is refused fails the call."""
        reply = await self._call(
            "BuildShoppingList", timeout, recipes=_sized(recipes), options=options, stock=_stock(stock)
        )
        return ShoppingList(**reply)

    async def list_foods(self, query: str = "", *, language: str = "", timeout: float = TIMEOUT) -> list[Food]:
        """List the foods that an Ingredient can be pinned to, or those that `query` may mean, the likeliest first."""
        reply = await self._call("ListFoods", timeout, query=query, language=language)
        return list(reply["foods"])

    async def split_lines(
        self, lines: Iterable[str], options: Options | None = None, *, language: str = "", timeout: float = TIMEOUT
    ) -> list[SplitLine]:
        """Cut each line round its amount, so that an editor can offer the amount as a field."""
        reply = await self._call("SplitLines", timeout, lines=list(lines), language=language, options=options)
        return list(reply["lines"])

    async def edit_line(
        self,
        line: str,
        amount: str,
        options: Options | None = None,
        *,
        factor: float = 1,
        shown_amount: str = "",
        language: str = "",
        timeout: float = TIMEOUT,
    ) -> EditedLine:
        """Write an amount that was typed at `factor` times the recipe's size into a line, at the recipe's own size."""
        asked = {"line": line, "amount": amount, "factor": factor, "shown_amount": shown_amount, "language": language}
        return EditedLine(**await self._call("EditLine", timeout, options=options, **asked))

    async def complete_recipes(
        self,
        recipes: Iterable[Recipe],
        options: Options | None = None,
        *,
        check: bool = False,
        weigh: bool = False,
        timeout: float = BATCH_TIMEOUT,
        **size: Any,
    ) -> list[Result]:
        """Complete a batch, at any size that `rescale_recipe` takes. A recipe that fails has its `error` set."""
        asked = {"options": options, "check": check, "weigh": weigh} | _size(**size)
        reply = await self._call("CompleteRecipes", timeout, recipes=list(recipes), **asked)
        return list(reply["results"])

    async def stream_recipes(
        self,
        recipes: Iterable[Recipe] | AsyncIterable[Recipe],
        options: Options | None = None,
        *,
        check: bool = False,
        weigh: bool = False,
        timeout: float | None = None,
        **size: Any,
    ) -> AsyncGenerator[Result, None]:
        """Complete any number of recipes, in order, as `complete_recipes` does. Each has a deadline of its own."""
        asked = {"options": options, "check": check, "weigh": weigh} | _size(**size)
        requests = ({"recipe": recipe, **asked} async for recipe in _each(recipes))
        async with aclosing(self._stream(requests, timeout)) as results:
            async for result in results:
                yield result

    async def get_info(self, *, timeout: float = TIMEOUT) -> Info:
        """The models, their devices and the limits."""
        return Info(**await self._call("GetInfo", timeout))

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.close()

    @abstractmethod
    async def close(self) -> None: ...

    @abstractmethod
    async def _call(self, method: str, timeout: float, **fields: Any) -> Fields: ...

    @abstractmethod
    def _stream(self, requests: AsyncIterator[Fields], timeout: float | None) -> AsyncGenerator[Result, None]: ...


def _result(reply: Fields) -> Result:
    result: Result = reply["result"]
    return result


def _size(**size: Any) -> Fields:
    """The one size that is given, if any is."""
    return SizedRecipe(_ANY_RECIPE, **size).size


def _sized(recipes: Iterable[Recipe | SizedRecipe]) -> list[SizedRecipe]:
    return [each if isinstance(each, SizedRecipe) else SizedRecipe(each) for each in recipes]


def _stock(stock: Iterable[str]) -> list[str]:
    lines = stock.splitlines() if isinstance(stock, str) else list(stock)
    if not all(isinstance(line, str) for line in lines):
        raise InvalidRecipe("stock must be lines of text")
    return lines


async def _each(recipes: Iterable[Recipe] | AsyncIterable[Recipe]) -> AsyncIterator[Recipe]:
    if isinstance(recipes, AsyncIterable):
        async for recipe in recipes:
            yield recipe
    else:
        for recipe in recipes:
            yield recipe
