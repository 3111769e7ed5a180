"""The orchestrator's metrics of its stages and its answers."""

import math
from collections import Counter

from kitchenscale import metrics
from kitchenscale.foods import MATCHES, WeighedRecipe
from kitchenscale.measures.units import TYPES, UNITS
from kitchenscale_client.results import Result

STAGES = {
    stage: metrics.STAGE_SECONDS.labels(stage) for stage in ("read", "type", "unit", "quantity", "convert", "weigh")
}
_ESTIMATES = {unit: metrics.ESTIMATES.labels(unit) for unit in UNITS}
_WIDTHS = {kind: metrics.INTERVAL_WIDTH.labels(kind) for kind in TYPES}
_UNFAMILIAR = {kind: metrics.UNFAMILIAR.labels(kind) for kind in TYPES}
_MATCHES = {match: metrics.FOOD_MATCHES.labels(match) for match in MATCHES}


def count_estimates(result: Result) -> None:
    for line in result.ingredients:
        if estimate := line.estimate:
            _ESTIMATES[estimate.unit].inc()
            _WIDTHS[estimate.type].observe(math.log10(estimate.high / estimate.low))
            if any(warning.code == "unfamiliar_ingredient" for warning in line.warnings):
                _UNFAMILIAR[estimate.type].inc()


def count_matches(weighed: WeighedRecipe) -> None:
    for match, count in Counter(line.food.match for line in weighed.lines if line).items():
        _MATCHES[match].inc(count)
