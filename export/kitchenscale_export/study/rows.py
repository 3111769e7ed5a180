"""The rows of the paper's tables, each with its published figures, and the conclusions drawn from them."""

from typing import NamedTuple

ENCODERS = {"mlp": "Word vectors + MLP", "bigru": "Word vectors + BiGRU", "frozen": "BERT, frozen",
            "random": "BERT, random start", "bert": "BERT"}  # fmt: skip
HEADS = {"l1": "L1", "loglp": "log-Laplace", "dexp": "DExp"}
CONTEXTS = {"primary": "Primary name", "name": "Name", "title": "Name, title", "others": "Name, other ingredients",
            "tags": "Name, tags", "servings": "Name, servings", "all": "All"}  # fmt: skip
TABLES = {"2": "type", "3": "unit", "4a": "quantity", "4b": "quantity"}
QUANTITY_MEASURES = ("eacc", "lmae", "mape", "mae")


class Setup(NamedTuple):
    """One model to train."""

    task: str
    encoder: str
    context: str
    head: str = ""  # for the quantity

    @property
    def name(self) -> str:
        return "-".join(filter(None, (self.task, self.encoder, self.head, self.context)))


class TableRow(NamedTuple):
    table: str
    setup: Setup
    published: tuple[float, ...]
    predicted_type: bool = False  # in place of the true one

    @property
    def name(self) -> str:
        return self.setup.name + "-predicted" * self.predicted_type

    @property
    def needs(self) -> list[Setup]:
        return [self.setup, FULL["type"]] if self.predicted_type else [self.setup]


FULL = {task: Setup(task, "bert", "all", "dexp" * (task == "quantity")) for task in ("type", "unit", "quantity")}


def _accuracies(table: str, context: str, *figures: float) -> list[TableRow]:
    encoders = ("bigru", "mlp", "frozen", "random", "bert")
    return [TableRow(table, Setup(TABLES[table], e, context), (f,)) for e, f in zip(encoders, figures, strict=True)]


def _model(encoder: str, head: str, *figures: float) -> TableRow:
    return TableRow("4a", Setup("quantity", encoder, "all", head), figures)


def _input(context: str, *figures: float) -> TableRow:
    return TableRow("4b", FULL["quantity"]._replace(context=context), figures)


ROWS = [
    *_accuracies("2", "name", 0.8329, 0.8944, 0.8348, 0.9100, 0.9186),
    *_accuracies("2", "all", 0.8329, 0.8822, 0.8329, 0.8591, 0.9233),
    *_accuracies("3", "name", 0.3477, 0.6186, 0.4042, 0.7119, 0.7200),
    *_accuracies("3", "all", 0.3477, 0.6531, 0.3476, 0.7072, 0.7335),
    TableRow("3", FULL["unit"], (0.6831,), predicted_type=True),
    _model("mlp", "l1", 0.2207, 2.0712, 1055.3033, 6652.8691),
    _model("bigru", "l1", 0.2207, 2.2494, 1245.5807, 8001.6699),
    _model("bert", "l1", 0.2207, 2.2603, 1275.4724, 8206.8232),
    _model("mlp", "loglp", 0.3389, 0.6903, 8.6111, 164.8311),
    _model("bigru", "loglp", 0.3389, 0.6903, 8.6385, 164.8291),
    _model("bert", "loglp", 0.3389, 0.8224, 2.3670, 172.6675),
    _model("mlp", "dexp", 0.6677, 0.4364, 4.3531, 136.7550),
    _model("bigru", "dexp", 0.3957, 0.9434, 49.1616, 280.7921),
    _model("frozen", "dexp", 0.4020, 0.9117, 44.8252, 264.9828),
    _model("random", "dexp", 0.7097, 0.3712, 3.9536, 121.4156),
    _model("bert", "dexp", 0.7365, 0.3333, 1.4380, 109.9340),
    _input("primary", 0.7086, 0.3881, 2.8679, 130.5220),
    _input("name", 0.7245, 0.3560, 2.5356, 120.2433),
    _input("title", 0.7241, 0.3650, 2.3076, 126.5792),
    _input("others", 0.7314, 0.3449, 1.8184, 117.8181),
    _input("tags", 0.7306, 0.3423, 1.6525, 119.0621),
    _input("servings", 0.7220, 0.3614, 1.9253, 127.7833),
    _input("all", 0.7365, 0.3333, 1.4380, 109.9340),
    TableRow("4b", FULL["quantity"], (0.7339, 0.3353, 1.4412, 109.7673), predicted_type=True),
]
BY_NAME = {row.name: row for row in ROWS}


def _beats(encoder: str, /, **changes: str) -> list[tuple[str, str]]:
    """In each task, an encoder that reads the whole recipe against the full model with some changes."""
    return [(full._replace(encoder=encoder).name, full._replace(**changes).name) for full in FULL.values()]


# For each, pairs of rows of which the paper finds the first better.
CLAIMS = {
    "Fine-tuned BERT beats word vectors with an MLP": _beats("bert", encoder="mlp"),
    "Fine-tuned BERT beats word vectors with a BiGRU": _beats("bert", encoder="bigru"),
    "Fine-tuning beats freezing": _beats("bert", encoder="frozen"),
    "Pretraining beats a random start": _beats("bert", encoder="random"),
    "The whole recipe beats the name alone": _beats("bert", context="name"),
    "Word vectors with an MLP beat frozen BERT": _beats("mlp", encoder="frozen"),
    "DExp beats the L1 head": [("quantity-bert-dexp-all", "quantity-bert-l1-all")],
    "DExp beats the log-Laplace head": [("quantity-bert-dexp-all", "quantity-bert-loglp-all")],
    "Descriptive words help": [("quantity-bert-dexp-name", "quantity-bert-dexp-primary")],
    "The other ingredients help": [("quantity-bert-dexp-others", "quantity-bert-dexp-name")],
    "Tags help": [("quantity-bert-dexp-tags", "quantity-bert-dexp-name")],
    "The true type beats the predicted one": [
        (FULL[t].name, f"{FULL[t].name}-predicted") for t in ("unit", "quantity")
    ],
}
