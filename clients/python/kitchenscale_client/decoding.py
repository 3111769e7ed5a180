"""Reads the contract's replies."""

from collections.abc import Iterable

from kitchenscale_client import food_decoding, results
from kitchenscale_client.enums import SLIP, SOURCE, TYPE, UNIT, WARNING
from kitchenscale_client.errors import KitchenScaleError, error_for
from kitchenscale_client.v1 import recipe_service_pb2 as api
from kitchenscale_client.v1 import result_pb2, status_pb2


def result(message: result_pb2.Result) -> results.Result:
    return results.Result(
        message.id,
        message.title,
        message.servings if message.HasField("servings") else None,
        [_line(line) for line in message.ingredients],
        _notices(message.warnings),
        _versions(message.model_versions),
        _error(message.error),
        message.language,
        _yield(message.makes) if message.HasField("makes") else None,
        food_decoding.recipe_weight(message.weight) if message.HasField("weight") else None,
    )


def prediction(message: api.PredictIngredientResponse) -> results.Prediction:
    return results.Prediction(
        _estimate(message.estimate), _notices(message.warnings), _versions(message.model_versions)
    )


def info(message: api.GetInfoResponse) -> results.Info:
    predictors = [
        results.PredictorInfo(p.name, p.model_version, p.device, p.precision, list(p.capabilities), _error(p.error))
        for p in message.predictors
    ]
    limits = {field.name: value for field, value in message.limits.ListFields()}
    return results.Info(message.version, predictors, list(message.capabilities), limits, list(message.languages))


def _line(line: result_pb2.Line) -> results.Line:
    return results.Line(
        line.line,
        line.name,
        SOURCE.received(line.source),
        line.display,
        _measure(line.measure) if line.HasField("measure") else None,
        _estimate(line.estimate) if line.HasField("estimate") else None,
        _check(line.check) if line.HasField("check") else None,
        _notices(line.warnings),
        _parts(line.parts) if line.HasField("parts") else None,
        food_decoding.line_weight(line.weight) if line.HasField("weight") else None,
    )


def _parts(parts: result_pb2.Parts) -> results.Parts:
    second = _measure(parts.second_amount) if parts.HasField("second_amount") else None
    return results.Parts(
        parts.food, parts.preparation, parts.size, parts.container, parts.note, second, parts.optional, parts.ratio
    )


def _yield(makes: result_pb2.Yield) -> results.Yield:
    return results.Yield(_measure(makes.measure), makes.noun, makes.text)


def _measure(m: result_pb2.Measure) -> results.Measure:
    return results.Measure(
        TYPE.received(m.type), UNIT.received(m.unit), m.value, m.text, m.amount, m.min_value, m.max_value
    )


def _estimate(estimate: result_pb2.Estimate) -> results.Estimate:
    return results.Estimate(
        TYPE.received(estimate.type),
        UNIT.received(estimate.unit),
        estimate.value,
        estimate.text,
        estimate.amount,
        estimate.low,
        estimate.high,
        estimate.low_text,
        estimate.high_text,
        {TYPE.received(each.type): each.probability for each in estimate.type_probabilities},
        {UNIT.received(each.unit): each.probability for each in estimate.unit_probabilities},
        [
            results.Alternative(UNIT.received(a.unit), a.value, a.text, a.amount, a.probability)
            for a in estimate.alternatives
        ],
        estimate.discretionary,
    )


def _check(check: result_pb2.Check) -> results.Check:
    return results.Check(
        check.suspect,
        check.tail_probability,
        _estimate(check.expected),
        SLIP.received(check.slip),
        _measure(check.meant) if check.HasField("meant") else None,
        check.corrected_line,
    )


def _notices(warnings: Iterable[result_pb2.Warning]) -> list[results.Notice]:
    return [results.Notice(WARNING.received(warning.code), warning.message) for warning in warnings]


def _versions(versions: result_pb2.ModelVersions) -> results.ModelVersions:
    return results.ModelVersions(versions.type, versions.unit, versions.quantity)


def _error(error: status_pb2.Error) -> KitchenScaleError | None:
    return error_for(error.code, error.message) if error.code else None
