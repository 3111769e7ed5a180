"""Multiplies or converts one amount of a line, and says which edits write the result in."""

from kitchenscale.measures.converter import METRIC, US, faithful, rescaled, system_of
from kitchenscale.measures.marks import FINE
from kitchenscale.measures.measure import Measure
from kitchenscale.measures.numerals import significant
from kitchenscale.measures.units import COUNT, UNITS, US_REGION
from kitchenscale.reading.editing import editor_of, is_decimal
from kitchenscale.reading.grammar import Grammar
from kitchenscale.reading.measures import Found, Term
from kitchenscale.reading.plurals import Edit

_PAST_MARKS = 5  # a second amount keeps its unit up to this many times the unit's last mark


class Scale:
    """Multiplies measures, and rounds them to what can be measured."""

    def __init__(self, grammar: Grammar, factor: float, system: str | None, spoons_system: str | None) -> None:
        self.factor, self.system, self.awkward = factor, system, False
        self.editor = editor_of(grammar)
        self.counts_foods = True  # off for a line whose number may count an unknown unit
        self._spoons_system = system or spoons_system or (US if grammar.region == US_REGION else METRIC)

    def measure(self, old: Measure, factor: float, system: str | None = None, keep_unit: bool = False) -> Measure:
        """In `system`, or else in the measure's own."""
        notation, size = self.editor.notation, old.size * factor
        amount = (old.least or old.most) * size
        marks = FINE[old.unit]
        if old.least != old.most and system is None:  # "4-6 tbsp" reads better than "1/4 to 3/8 cup"
            keep_unit |= marks[0] <= old.least * factor and old.most * factor <= marks[-1]
        least = faithful(amount, old.unit, notation) if keep_unit else None
        if least is None or least.awkward or least.value > _PAST_MARKS * marks[-1]:
            least = rescaled(amount, old.unit, system or system_of(old.unit) or self._spoons_system, notation)
        most = faithful(old.most * size, least.unit, notation) if old.least else least
        self.awkward |= least.awkward
        return old._replace(unit=least.unit, least=least.value if old.least else 0, most=max(least.value, most.value))

    def found(self, text: str, found: Found, factor: float, convert: bool, keep_unit: bool = False) -> list[Edit]:
        """The edits to one amount. A sum keeps its terms while they stay in proportion: "2 cups plus 4 tbsp"."""
        system = self.system if convert and system_of(found.measure.unit) not in (None, self.system) else None
        if factor == 1 and system is None:
            return []
        first, *others = found.terms
        if others and system is None and all(term.measure.most for term in found.terms):
            new = [self.measure(term.measure, factor, keep_unit=True) for term in found.terms]
            if all(measure.amount < new[0].size for measure in new[1:]):
                pairs = zip(found.terms, new, strict=True)
                return [edit for term, measure in pairs for edit in self.editor.term(text, term, measure)]
        modified = first.unit is not None and first.unit.modified  # a heaped spoon is no fraction of a cup
        total = self.measure(found.measure, factor, system, system is None and (keep_unit or modified))
        if is_decimal(text, first) and total.unit == found.measure.unit and not UNITS[total.unit].metric:
            total = total._replace(
                least=significant(found.measure.least * factor, 3), most=significant(found.measure.most * factor, 3)
            )
        edits = self.editor.term(text, first._replace(end=found.end), total)
        if total.type == COUNT:
            edits += self.editor.noun(text, first.number_end, found.measure.most, total.most, not self.counts_foods)
        return edits

    def count_for_pack(self, text: str, start: int, noun_at: int) -> list[Edit]:
        """Puts a count before a size that had none: "2 x 400 g cans"."""
        one = Measure("piece", 1, 1)
        count = self.measure(one, self.factor)
        edits = self.editor.term(text, Term(one, start, start, None, start), count)
        return edits + self.editor.noun(text, noun_at, 1, count.most)
