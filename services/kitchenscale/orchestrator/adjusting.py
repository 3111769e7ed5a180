"""Changes predictions through their foods: to a known total weight, to a pinned unit, or to weights or volumes."""

from kitchenscale.foods import FoodLine, FoodTable, by_volume, by_weight, convert, fit_total
from kitchenscale.measures.units import BASE_UNIT, COUNT, TYPES, UNITS, VOLUME, WEIGHT
from kitchenscale.model.queries import QuantityAnswer, UnitAnswer
from kitchenscale.orchestrator.estimates import LinePrediction
from kitchenscale.orchestrator.recipes import ReadRecipe
from kitchenscale.orchestrator.weighing import food_lines, food_recipe

Predictions = dict[int, LinePrediction]  # by the lines' indexes
_MEASURED_BY = {WEIGHT: by_weight, VOLUME: by_volume}


def types_to_predict(table: FoodTable, recipe: ReadRecipe) -> list[list[str]]:
    """Those allowed for each missing amount."""
    allowed, units = recipe.allowed_types, map(recipe.pinned_unit, recipe.missing)
    return [
        _types_for_unit(table, recipe, index, unit) if unit else allowed
        for index, unit in zip(recipe.missing, units, strict=True)
    ]


def _types_for_unit(table: FoodTable, recipe: ReadRecipe, index: int, unit: str) -> list[str]:
    """The model answers best in a food's usual type, so a pinned unit binds it only where no food can convert."""
    line = recipe.lines[index]
    convertible = UNITS[unit].type != COUNT and (
        line.pinned_food or table.mention(line.reading.name, recipe.language).entry
    )
    return list(TYPES) if convertible else [UNITS[unit].type]


def adjust_predictions(table: FoodTable, recipe: ReadRecipe, predictions: Predictions) -> Predictions:
    """Most requests ask for none of this, and get their predictions back as they are."""
    total, measure_by = recipe.request.recipe.total_grams, recipe.request.options.measure_by
    if total is None and not measure_by and not any(map(recipe.pinned_unit, predictions)):
        return predictions
    lines = [_with_prediction(line, predictions.get(index)) for index, line in enumerate(food_lines(recipe))]
    fitted = lines if total is None else fit_total(table, food_recipe(recipe, lines), total).lines
    adjusted = {}
    for index, line in enumerate(fitted):
        if line and (prediction := predictions.get(index)):
            if total is not None:
                prediction = _fitted(prediction, line)
            adjusted[index] = _in_wanted_type(table, recipe, index, prediction, line)
    return adjusted


def remeasured_amounts(table: FoodTable, recipe: ReadRecipe) -> dict[int, float]:
    """For `measure_by`: the grams or ml of each given line that is to be shown so, at the recipe's own size."""
    if not (measure_by := recipe.request.options.measure_by):
        return {}
    amounts = {
        index: _MEASURED_BY[measure_by](table, line, recipe.language)
        for index, line in enumerate(food_lines(recipe))
        if line
    }
    return {index: amount for index, amount in amounts.items() if amount}


def _with_prediction(line: FoodLine | None, prediction: LinePrediction | None) -> FoodLine | None:
    if line is None or prediction is None:
        return line
    quantity, unit = prediction.quantity, BASE_UNIT[prediction.type]
    return line._replace(unit=unit, amount=quantity.median, low=quantity.low, high=quantity.high, estimated=True)


def _fitted(prediction: LinePrediction, line: FoodLine) -> LinePrediction:
    """The other likely amounts go, since they would not add up."""
    quantity = prediction.quantity._replace(
        median=line.amount or 0, low=line.low or 0, high=line.high or 0, likeliest=()
    )
    return prediction._replace(quantity=quantity, exact=True)


def _in_wanted_type(
    table: FoodTable, recipe: ReadRecipe, index: int, prediction: LinePrediction, line: FoodLine
) -> LinePrediction:
    unit, measure_by = recipe.pinned_unit(index), recipe.estimates_measured_by
    if unit and UNITS[unit].type != prediction.type:
        return _converted(prediction, UNITS[unit].type, convert(table, line, UNITS[unit].type, recipe.language))
    if not unit and measure_by and (amount := _MEASURED_BY[measure_by](table, line, recipe.language)):
        return _converted(prediction, measure_by, amount)
    return prediction


def _converted(prediction: LinePrediction, kind: str, amount: float) -> LinePrediction:
    """The same prediction in another type, in which its median is `amount`."""
    quantity = _times(prediction.quantity, amount / prediction.quantity.median)
    return prediction._replace(types={kind: 1.0}, unit=UnitAnswer({}), quantity=quantity)


def _times(quantity: QuantityAnswer, factor: float) -> QuantityAnswer:
    return quantity._replace(
        median=quantity.median * factor,
        low=quantity.low * factor,
        high=quantity.high * factor,
        likeliest=[(amount * factor, chance) for amount, chance in quantity.likeliest],
    )
