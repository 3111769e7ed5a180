"""schema.org's Recipe as JSON-LD, which recipe apps import. One recipe is an object, and several are an array."""

import json
from typing import Any

from kitchenscale.files.records import Record
from kitchenscale.files.writers.base import Writer, WriterOptions, directions, yield_text
from kitchenscale.files.writers.nutrition import CAVEAT, NUTRIENTS, figure
from kitchenscale.reading import OTHER
from kitchenscale_client import Nutrition, Result

_PROPERTIES = {"kcal": "calories", "protein": "proteinContent", "fat": "fatContent", "sugars": "sugarContent",
               "saturated_fat": "saturatedFatContent", "carbohydrate": "carbohydrateContent", "fibre": "fiberContent",
               "sodium_mg": "sodiumContent"}  # fmt: skip
_FOR_A_PAGE = str.maketrans({"<": "\\u003c", ">": "\\u003e", "&": "\\u0026"})  # it may be put in a script tag


class JsonLdWriter(Writer):
    def __init__(self, layout: WriterOptions) -> None:
        super().__init__(layout)
        self.opening, self.between, self.closing = ("", "", "\n") if layout.single else ("[\n", ",\n", "\n]\n")

    def entry(self, number: int, record: Record, result: Result | None) -> str:
        if result is None:
            return ""
        yields = [text for text in (result.servings and f"{result.servings:g}", yield_text(record, result)) if text]
        fields: dict[str, Any] = {
            "@context": "https://schema.org",
            "@type": "Recipe",
            "identifier": result.id,
            "name": result.title,
            "keywords": ", ".join(record.recipe.tags if record.recipe else ()),
            "recipeYield": yields[0] if len(yields) == 1 else yields,
            "inLanguage": "" if result.language == OTHER else result.language,
            "recipeIngredient": [line.display for line in result.ingredients if line.source != "blank"],
            "recipeInstructions": [{"@type": "HowToStep", "text": step} for step in directions(record)],
            "nutrition": _nutrition(result.weight.per_serving) if result.weight and result.weight.per_serving else None,
        }
        return json.dumps({name: value for name, value in fields.items() if value}, indent=2).translate(_FOR_A_PAGE)


def _nutrition(serving: Nutrition) -> dict[str, str]:
    figures = {
        _PROPERTIES[field]: f"{figure(getattr(serving, field).value).replace(',', '')} {unit}"
        for field, (_, unit) in NUTRIENTS.items()
    }
    return {"@type": "NutritionInformation", "description": CAVEAT, "servingSize": "1 serving", **figures}
