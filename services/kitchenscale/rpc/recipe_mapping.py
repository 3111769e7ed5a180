"""The public messages as the server sees them: requests from protobuf, and results to it."""

from collections.abc import Iterable
from typing import Any

from kitchenscale.errors import Failure, InvalidInput
from kitchenscale.limits import Limits
from kitchenscale.orchestrator.recipes import validate_options
from kitchenscale_client import results
from kitchenscale_client.enums import SOURCE, STYLE, SYSTEM, TYPE, UNIT, WARNING, Names
from kitchenscale_client.errors import InvalidRecipe
from kitchenscale_client.recipes import Ingredient, Options, Recipe
from kitchenscale_client.v1 import recipe_pb2, result_pb2, status_pb2


def enum_name(field: str, number: int, names: Names) -> Any:
    """None for the unspecified zero."""
    if number and number not in names.name:
        raise InvalidInput(f"{field} has the unknown value {number}")
    return names.name.get(number)


def options_from(message: recipe_pb2.Options) -> Options:
    types = {enum_name("options.types", kind, TYPE) for kind in message.types}
    if None in types:
        raise InvalidInput("options.types must not hold the unspecified type")
    options = Options(
        system=enum_name("options.system", message.system, SYSTEM),
        types=sorted(types),
        unit=enum_name("options.unit", message.unit, UNIT),
        style=enum_name("options.style", message.style, STYLE) or "cook",
    )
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
        )
    except InvalidRecipe as error:
        raise InvalidInput(f"recipe.{error}") from None


def _ingredient_from(message: recipe_pb2.Ingredient, number: int) -> str | Ingredient:
    value = message.value if message.HasField("value") else None
    if not (message.name or message.unit) and value is None:
        return message.line
    field = f"recipe.ingredients[{number}]"
    try:
        return Ingredient(message.name, value, enum_name(f"{field}.unit", message.unit, UNIT), line=message.line)
    except InvalidRecipe as error:
        raise InvalidInput(f"{field}.{error}") from None


def result_message(result: results.Result) -> result_pb2.Result:
    versions = result.model_versions
    message = result_pb2.Result(
        id=result.id,
        title=result.title,
        servings=result.servings,
        model_versions=result_pb2.ModelVersions(type=versions.type, unit=versions.unit, quantity=versions.quantity),
    )
    for line in result.ingredients:
        _write_line(message.ingredients.add(), line)
    _write_warnings(message, result.warnings)
    return message


def error_message(failure: Failure) -> status_pb2.Error:
    return status_pb2.Error(code=failure.status, message=str(failure))


def _write_line(message: result_pb2.Line, line: results.Line) -> None:
    message.line, message.name, message.display = line.line, line.name, line.display
    message.source = SOURCE.number[line.source]
    if line.measure:
        _write_measure(message.measure, line.measure)
    if line.estimate:
        _write_estimate(message.estimate, line.estimate)
    if check := line.check:
        message.check.suspect, message.check.tail_probability = check.suspect, check.tail_probability
        _write_estimate(message.check.expected, check.expected)
    _write_warnings(message, line.warnings)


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
