"""The public messages as the server sees them: requests from protobuf, and results to it."""

from collections.abc import Iterable
from functools import lru_cache
from typing import Any

from kitchenscale.errors import Failure, InvalidInput
from kitchenscale.limits import MOST_STEPS, Limits, at_most
from kitchenscale.orchestrator.recipes import validate_options
from kitchenscale.rpc.food_mapping import write_line_weight, write_recipe_weight
from kitchenscale_client import results
from kitchenscale_client.enums import REGION, SLIP, SOURCE, STYLE, SYSTEM, TYPE, UNIT, WARNING, Names
from kitchenscale_client.errors import InvalidRecipe
from kitchenscale_client.recipes import Ingredient, Options, Recipe
from kitchenscale_client.v1 import recipe_pb2, result_pb2, status_pb2

_OPTIONS_BYTES = 1000  # many times what they can need


def enum_name(field: str, number: int, names: Names) -> Any:
    """None for the unspecified zero."""
    if number and number not in names.name:
        raise InvalidInput(f"{field} has the unknown value {number}")
    return names.name.get(number)


def options_from(message: recipe_pb2.Options) -> Options:
    serialized = message.SerializeToString()
    at_most("options", len(serialized), _OPTIONS_BYTES, "bytes")
    return _options_from(serialized)


@lru_cache(16)  # the recipes of a batch or a stream seldom differ in theirs
def _options_from(serialized: bytes) -> Options:
    message = recipe_pb2.Options.FromString(serialized)
    types = {enum_name("options.types", kind, TYPE) for kind in message.types}
    if None in types:
        raise InvalidInput("options.types must not hold the unspecified type")
    try:
        options = Options(
            system=enum_name("options.system", message.system, SYSTEM),
            types=sorted(types),
            unit=enum_name("options.unit", message.unit, UNIT),
            style=enum_name("options.style", message.style, STYLE) or "cook",
            region=enum_name("options.region", message.region, REGION),
            sensitivity=message.sensitivity if message.HasField("sensitivity") else None,
            measure_by=enum_name("options.measure_by", message.measure_by, TYPE),
        )
    except InvalidRecipe as error:
        raise InvalidInput(f"options.{error}") from None
    validate_options(options)
    return options


def recipe_from(message: recipe_pb2.Recipe, limits: Limits) -> Recipe:
    limits.check_counts(len(message.ingredients), len(message.tags))  # before any work on them
    ingredients = [_ingredient_from(each, number) for number, each in enumerate(message.ingredients)]
    try:
        return Recipe(
            ingredients,
            title=message.title,
            tags=list(message.tags),
            servings=message.servings if message.HasField("servings") else None,
            yield_text=message.yield_text,
            id=message.id,
            directions=message.directions[:MOST_STEPS],
            language=message.language,
            total_grams=message.total_grams if message.HasField("total_grams") else None,
        )
    except InvalidRecipe as error:
        raise InvalidInput(f"recipe.{error}") from None


def _ingredient_from(message: recipe_pb2.Ingredient, number: int) -> str | Ingredient:
    value = message.value if message.HasField("value") else None
    if not (message.name or message.unit or message.food) and value is None:
        return message.line
    field = f"recipe.ingredients[{number}]"
    unit = enum_name(f"{field}.unit", message.unit, UNIT)
    try:
        return Ingredient(message.name, value, unit, line=message.line, food=message.food)
    except InvalidRecipe as error:
        raise InvalidInput(f"{field}.{error}") from None


def size_from(message: Any) -> dict[str, Any]:
    """The member of a message's `size` that is set, by its name; or nothing."""
    name = message.WhichOneof("size")
    return {name: getattr(message, name)} if name else {}


def write_result(message: result_pb2.Result, result: results.Result) -> None:
    message.id, message.title, message.language = result.id, result.title, result.language
    if result.servings is not None:
        message.servings = result.servings
    versions, own = message.model_versions, result.model_versions
    versions.type, versions.unit, versions.quantity = own.type, own.unit, own.quantity
    for line in result.ingredients:
        _write_line(message.ingredients.add(), line)
    _write_warnings(message, result.warnings)
    if result.makes:
        message.makes.noun, message.makes.text = result.makes.noun, result.makes.text
        _write_measure(message.makes.measure, result.makes.measure)
    if result.weight:
        write_recipe_weight(message.weight, result.weight)


def error_message(failure: Failure) -> status_pb2.Error:
    return status_pb2.Error(code=failure.status, message=str(failure))


def _write_line(message: result_pb2.Line, line: results.Line) -> None:
    message.line, message.name, message.display = line.line, line.name, line.display
    message.source = SOURCE.number[line.source]
    if line.measure:
        _write_measure(message.measure, line.measure)
    if line.estimate:
        _write_estimate(message.estimate, line.estimate)
    if line.check:
        _write_check(message.check, line.check)
    if line.parts:
        _write_parts(message.parts, line.parts)
    if line.weight:
        write_line_weight(message.weight, line.weight)
    _write_warnings(message, line.warnings)


def _write_check(message: result_pb2.Check, check: results.Check) -> None:
    message.suspect, message.tail_probability = check.suspect, check.tail_probability
    message.slip, message.corrected_line = SLIP.number.get(check.slip, 0), check.corrected_line
    _write_estimate(message.expected, check.expected)
    if check.meant:
        _write_measure(message.meant, check.meant)


def _write_parts(message: result_pb2.Parts, parts: results.Parts) -> None:
    message.food, message.preparation, message.size = parts.food, parts.preparation, parts.size
    message.container, message.note = parts.container, parts.note
    message.optional, message.ratio = parts.optional, parts.ratio
    if parts.second_amount:
        _write_measure(message.second_amount, parts.second_amount)


def _write_measure(message: result_pb2.Measure, measure: results.Measure) -> None:
    message.type, message.unit = TYPE.number[measure.type], UNIT.number[measure.unit]
    message.value, message.text, message.amount = measure.value, measure.text, measure.amount
    message.min_value, message.max_value = measure.min_value, measure.max_value


def _write_estimate(message: result_pb2.Estimate, estimate: results.Estimate) -> None:
    message.type, message.unit = TYPE.number[estimate.type], UNIT.number[estimate.unit]
    message.value, message.text, message.amount = estimate.value, estimate.text, estimate.amount
    message.low, message.low_text = estimate.low, estimate.low_text
    message.high, message.high_text = estimate.high, estimate.high_text
    message.discretionary = estimate.discretionary
    for kind, chance in estimate.type_probabilities.items():
        message.type_probabilities.add(type=TYPE.number[kind], probability=chance)
    for unit, chance in estimate.unit_probabilities.items():
        message.unit_probabilities.add(unit=UNIT.number[unit], probability=chance)
    for other in estimate.alternatives:
        message.alternatives.add(
            unit=UNIT.number[other.unit],
            value=other.value,
            text=other.text,
            amount=other.amount,
            probability=other.probability,
        )


def _write_warnings(owner: result_pb2.Line | result_pb2.Result, warnings: Iterable[results.Notice]) -> None:
    for warning in warnings:
        owner.warnings.add(code=WARNING.number[warning.code], message=warning.message)
