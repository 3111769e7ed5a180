"""Reads the contract's replies."""

from collections.abc import Iterable

from kitchenscale_client import results
from kitchenscale_client.enums import SOURCE, TYPE, UNIT, WARNING, Names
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
    return results.Info(message.version, predictors, list(message.capabilities), limits)


def _line(line: result_pb2.Line) -> results.Line:
    return results.Line(
        line.line,
        line.name,
        _name(SOURCE, line.source),
        line.display,
        _measure(line.measure) if line.HasField("measure") else None,
        _estimate(line.estimate) if line.HasField("estimate") else None,
        _check(line.check) if line.HasField("check") else None,
        _notices(line.warnings),
    )


def _measure(m: result_pb2.Measure) -> results.Measure:
    return results.Measure(
        _name(TYPE, m.type), _name(UNIT, m.unit), m.value, m.text, m.amount, m.min_value, m.max_value
    )


def _estimate(estimate: result_pb2.Estimate) -> results.Estimate:
    return results.Estimate(
        _name(TYPE, estimate.type),
        _name(UNIT, estimate.unit),
        estimate.value,
        estimate.text,
        estimate.amount,
        estimate.low,
        estimate.high,
        estimate.low_text,
        estimate.high_text,
        {_name(TYPE, each.type): each.probability for each in estimate.type_probabilities},
        {_name(UNIT, each.unit): each.probability for each in estimate.unit_probabilities},
        [
            results.Alternative(_name(UNIT, a.unit), a.value, a.text, a.amount, a.probability)
            for a in estimate.alternatives
        ],
        estimate.discretionary,
    )


def _check(check: result_pb2.Check) -> results.Check:
    return results.Check(check.suspect, check.tail_probability, _estimate(check.expected))


def _notices(warnings: Iterable[result_pb2.Warning]) -> list[results.Notice]:
    return [results.Notice(_name(WARNING, warning.code), warning.message) for warning in warnings]


def _versions(versions: result_pb2.ModelVersions) -> results.ModelVersions:
    return results.ModelVersions(versions.type, versions.unit, versions.quantity)


def _error(error: status_pb2.Error) -> KitchenScaleError | None:
    return error_for(error.code, error.message) if error.code else None


def _name(names: Names, number: int) -> str:
    """A newer server may send a value that this release has no name for."""
    return names.name.get(number, "unknown")
