"""The methods that the clients and the embedded engines share. A subclass supplies the transport."""

from abc import ABC, abstractmethod
from collections.abc import AsyncGenerator, AsyncIterable, AsyncIterator, Generator, Iterable, Iterator
from contextlib import aclosing, closing
from typing import Any, Self

from kitchenscale_client import decoding, encoding, food_decoding
from kitchenscale_client.foods import Food, ShoppingItem
from kitchenscale_client.recipes import Options, Recipe, SizedRecipe
from kitchenscale_client.results import Info, Prediction, Result
from kitchenscale_client.v1 import recipe_service_pb2 as api

TIMEOUT = 10.0  # seconds
BATCH_TIMEOUT = 120.0


class Methods(ABC):
    """A `timeout` is in seconds, and covers any retries."""

    def predict_ingredient(
        self, target: str, recipe: Recipe | None = None, options: Options | None = None, *, timeout: float = TIMEOUT
    ) -> Prediction:
        """Estimate one ingredient's amount from the rest of a recipe."""
        return decoding.prediction(self._call("PredictIngredient", encoding.predict(target, recipe, options), timeout))

    def complete_recipe(self, recipe: Recipe, options: Options | None = None, *, timeout: float = TIMEOUT) -> Result:
        """Estimate every missing amount."""
        return decoding.result(self._call("CompleteRecipe", encoding.complete(recipe, options), timeout).result)

    def check_recipe(self, recipe: Recipe, options: Options | None = None, *, timeout: float = TIMEOUT) -> Result:
        """Complete the recipe, and judge each given amount against the rest."""
        return decoding.result(self._call("CheckRecipe", encoding.check(recipe, options), timeout).result)

    def rescale_recipe(
        self,
        recipe: Recipe,
        options: Options | None = None,
        *,
        servings: float | None = None,
        factor: float | None = None,
        pieces: float | None = None,
        timeout: float = TIMEOUT,
    ) -> Result:
        """Complete the recipe, then bring it to other `servings` or `pieces`, or multiply it by `factor`."""
        request = encoding.rescale(SizedRecipe(recipe, servings=servings, factor=factor, pieces=pieces), options)
        return decoding.result(self._call("RescaleRecipe", request, timeout).result)

    def weigh_recipe(
        self,
        recipe: Recipe,
        options: Options | None = None,
        *,
        servings: float | None = None,
        factor: float | None = None,
        pieces: float | None = None,
        timeout: float = TIMEOUT,
    ) -> Result:
        """Complete the recipe, at another size if one is given, and add its foods, grams and nutrition."""
        request = encoding.weigh(SizedRecipe(recipe, servings=servings, factor=factor, pieces=pieces), options)
        reply = self._call("WeighRecipe", request, timeout)
        return decoding.result(reply.result)

    def build_shopping_list(
        self, recipes: Iterable[Recipe | SizedRecipe], options: Options | None = None, *, timeout: float = BATCH_TIMEOUT
    ) -> list[ShoppingItem]:
        """What to buy for all the recipes, by aisle. One that is refused fails the call, which names it."""
        reply = self._call("BuildShoppingList", encoding.shopping(recipes, options), timeout)
        return [food_decoding.shopping_item(item) for item in reply.items]

    def list_foods(self, *, timeout: float = TIMEOUT) -> list[Food]:
        """The foods that an Ingredient can be pinned to."""
        reply = self._call("ListFoods", api.ListFoodsRequest(), timeout)
        return [food_decoding.food(food) for food in reply.foods]

    def complete_recipes(
        self,
        recipes: Iterable[Recipe],
        options: Options | None = None,
        *,
        check: bool = False,
        weigh: bool = False,
        timeout: float = BATCH_TIMEOUT,
    ) -> list[Result]:
        """Complete a batch. A recipe that fails has its `error` set, and the rest go on."""
        return self._batch(encoding.batch(recipes, options, check, weigh), timeout)

    def stream_recipes(
        self,
        recipes: Iterable[Recipe],
        options: Options | None = None,
        *,
        check: bool = False,
        weigh: bool = False,
        timeout: float | None = None,
    ) -> Generator[Result, None, None]:
        """Complete any number of recipes, in order. The server gives each a deadline of its own."""
        with closing(
            self._stream((encoding.streamed(each, options, check, weigh) for each in recipes), timeout)
        ) as replies:
            for reply in replies:
                yield decoding.result(reply.result)

    def get_info(self, *, timeout: float = TIMEOUT) -> Info:
        """The models, their devices and the limits."""
        return decoding.info(self._call("GetInfo", api.GetInfoRequest(), timeout))

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _batch(self, request: api.CompleteRecipesRequest, timeout: float) -> list[Result]:
        return [decoding.result(result) for result in self._call("CompleteRecipes", request, timeout).results]

    @abstractmethod
    def close(self) -> None: ...

    @abstractmethod
    def _call(self, method: str, request: Any, timeout: float) -> Any: ...

    @abstractmethod
    def _stream(
        self, requests: Iterator[api.StreamRecipesRequest], timeout: float | None
    ) -> Generator[api.StreamRecipesResponse, None, None]: ...


class AsyncMethods(ABC):
    """As `Methods`, for asyncio."""

    async def predict_ingredient(
        self, target: str, recipe: Recipe | None = None, options: Options | None = None, *, timeout: float = TIMEOUT
    ) -> Prediction:
        """Estimate one ingredient's amount from the rest of a recipe."""
        request = encoding.predict(target, recipe, options)
        return decoding.prediction(await self._call("PredictIngredient", request, timeout))

    async def complete_recipe(
        self, recipe: Recipe, options: Options | None = None, *, timeout: float = TIMEOUT
    ) -> Result:
        """Estimate every missing amount."""
        return decoding.result((await self._call("CompleteRecipe", encoding.complete(recipe, options), timeout)).result)

    async def check_recipe(self, recipe: Recipe, options: Options | None = None, *, timeout: float = TIMEOUT) -> Result:
        """Complete the recipe, and judge each given amount against the rest."""
        return decoding.result((await self._call("CheckRecipe", encoding.check(recipe, options), timeout)).result)

    async def rescale_recipe(
        self,
        recipe: Recipe,
        options: Options | None = None,
        *,
        servings: float | None = None,
        factor: float | None = None,
        pieces: float | None = None,
        timeout: float = TIMEOUT,
    ) -> Result:
        """Complete the recipe, then bring it to other `servings` or `pieces`, or multiply it by `factor`."""
        request = encoding.rescale(SizedRecipe(recipe, servings=servings, factor=factor, pieces=pieces), options)
        return decoding.result((await self._call("RescaleRecipe", request, timeout)).result)

    async def weigh_recipe(
        self,
        recipe: Recipe,
        options: Options | None = None,
        *,
        servings: float | None = None,
        factor: float | None = None,
        pieces: float | None = None,
        timeout: float = TIMEOUT,
    ) -> Result:
        """Complete the recipe, at another size if one is given, and add its foods, grams and nutrition."""
        request = encoding.weigh(SizedRecipe(recipe, servings=servings, factor=factor, pieces=pieces), options)
        reply = await self._call("WeighRecipe", request, timeout)
        return decoding.result(reply.result)

    async def build_shopping_list(
        self, recipes: Iterable[Recipe | SizedRecipe], options: Options | None = None, *, timeout: float = BATCH_TIMEOUT
    ) -> list[ShoppingItem]:
        """What to buy for all the recipes, by aisle. One that is refused fails the call, which names it."""
        reply = await self._call("BuildShoppingList", encoding.shopping(recipes, options), timeout)
        return [food_decoding.shopping_item(item) for item in reply.items]

    async def list_foods(self, *, timeout: float = TIMEOUT) -> list[Food]:
        """The foods that an Ingredient can be pinned to."""
        reply = await self._call("ListFoods", api.ListFoodsRequest(), timeout)
        return [food_decoding.food(food) for food in reply.foods]

    async def complete_recipes(
        self,
        recipes: Iterable[Recipe],
        options: Options | None = None,
        *,
        check: bool = False,
        weigh: bool = False,
        timeout: float = BATCH_TIMEOUT,
    ) -> list[Result]:
        """Complete a batch. A recipe that fails has its `error` set, and the rest go on."""
        return await self._batch(encoding.batch(recipes, options, check, weigh), timeout)

    async def stream_recipes(
        self,
        recipes: Iterable[Recipe] | AsyncIterable[Recipe],
        options: Options | None = None,
        *,
        check: bool = False,
        weigh: bool = False,
        timeout: float | None = None,
    ) -> AsyncGenerator[Result, None]:
        """Complete any number of recipes, in order. The server gives each a deadline of its own."""
        requests = (encoding.streamed(recipe, options, check, weigh) async for recipe in _each(recipes))
        async with aclosing(self._stream(requests, timeout)) as replies:
            async for reply in replies:
                yield decoding.result(reply.result)

    async def get_info(self, *, timeout: float = TIMEOUT) -> Info:
        """The models, their devices and the limits."""
        return decoding.info(await self._call("GetInfo", api.GetInfoRequest(), timeout))

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.close()

    async def _batch(self, request: api.CompleteRecipesRequest, timeout: float) -> list[Result]:
        return [decoding.result(result) for result in (await self._call("CompleteRecipes", request, timeout)).results]

    @abstractmethod
    async def close(self) -> None: ...

    @abstractmethod
    async def _call(self, method: str, request: Any, timeout: float) -> Any: ...

    @abstractmethod
    def _stream(
        self, requests: AsyncIterator[api.StreamRecipesRequest], timeout: float | None
    ) -> AsyncGenerator[api.StreamRecipesResponse, None]: ...


async def _each(recipes: Iterable[Recipe] | AsyncIterable[Recipe]) -> AsyncIterator[Recipe]:
    if isinstance(recipes, AsyncIterable):
        async for recipe in recipes:
            yield recipe
    else:
        for recipe in recipes:
            yield recipe
