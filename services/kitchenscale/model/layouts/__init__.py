"""Finds the composer that a bundle's modules were trained with."""

from tokenizers import Tokenizer

from kitchenscale.errors import SetupError
from kitchenscale.model.bundle import TOKENIZER, Bundle
from kitchenscale.model.layouts.paper import PAPER_LAYOUT, PaperComposer
from kitchenscale.model.layouts.word_pieces import LAYOUT, Composer, Words


def open_composer(bundle: Bundle) -> Composer | PaperComposer:
    about = bundle.manifest
    if about.layout not in (LAYOUT, PAPER_LAYOUT):
        raise SetupError(f"the bundle {bundle.folder} has a layout unknown to this release: {about.layout}")
    words = Words(Tokenizer.from_buffer(bundle.read(TOKENIZER)))
    if about.layout == PAPER_LAYOUT:
        return PaperComposer(words, about.types)
    return Composer(words, about.types, about.units, about.servings_range)
