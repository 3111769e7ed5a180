"""The table of layouts. A layout says what one position of the encoder stands for."""

from kitchenscale.errors import SetupError
from kitchenscale.model.bundle import Bundle
from kitchenscale.model.layouts.layout import Layout
from kitchenscale.model.layouts.lines import LINES
from kitchenscale.model.layouts.paper import PAPER
from kitchenscale.model.layouts.word_pieces import WORD_PIECES

LAYOUTS = {layout.name: layout for layout in (LINES, WORD_PIECES, PAPER)}


def layout_of(bundle: Bundle) -> Layout:
    name = bundle.manifest.layout
    if name not in LAYOUTS:
        raise SetupError(f"the bundle {bundle.folder} has a layout unknown to this release: {name}")
    return LAYOUTS[name]
