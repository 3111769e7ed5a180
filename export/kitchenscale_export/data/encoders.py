"""Loads a pretrained BERT, with the vocabulary and the window that a layout needs."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from torch import Tensor
from transformers import AutoConfig, AutoTokenizer, BertConfig, BertModel

from kitchenscale.errors import SetupError
from kitchenscale_export.data.examples import Example
from kitchenscale_export.data.vocabulary import prune

WORD_VECTORS = "embeddings.word_embeddings.weight"
_POSITIONS = "embeddings.position_embeddings.weight"
_SHAPE = ("hidden_size", "num_hidden_layers", "num_attention_heads", "intermediate_size", "hidden_act",
          "layer_norm_eps", "type_vocab_size")  # fmt: skip


class Encoder(NamedTuple):
    name: str
    config: dict[str, Any]
    weights: dict[str, Tensor]
    pieces: list[str]

    def check_depth(self, layers: int) -> None:
        if layers > (own := self.config["num_hidden_layers"]):
            raise SetupError(f"{layers} layers were asked for, and the encoder has {own}")

    def fill(self, bert: Any) -> None:
        """Give a BERT, which may have fewer layers, the pretrained weights."""
        bert.load_state_dict({name: self.weights[name] for name in bert.state_dict()})


def load_encoder(
    name: str, examples: list[Example], vocabulary_size: int | None, special: Sequence[str], window: int
) -> Encoder:
    """The `special` pieces come first. With no `vocabulary_size`, every other is kept too."""
    try:
        if (kind := AutoConfig.from_pretrained(name).model_type) != "bert":
            raise SetupError(f"the encoder {name} is a {kind}, not a BERT")
        vocabulary = AutoTokenizer.from_pretrained(name).get_vocab()
        bert = BertModel.from_pretrained(name, use_safetensors=True)
    except (OSError, ValueError) as error:
        raise SetupError(f"cannot load the encoder {name}: {str(error).splitlines()[0]}") from error
    if bert.config.max_position_embeddings < window:
        raise SetupError(f"the encoder {name} reads fewer than {window} tokens")
    if vocabulary_size:
        pieces = prune(vocabulary, examples, vocabulary_size, special)
    else:
        pieces = list(dict.fromkeys((*special, *sorted(vocabulary, key=vocabulary.get))))
    rows = [vocabulary.get(piece, vocabulary["[SEP]"]) for piece in pieces]  # [SEP2] starts as [SEP]
    weights = {key: tensor for key, tensor in bert.state_dict().items() if not key.startswith("pooler.")}
    weights |= {WORD_VECTORS: weights[WORD_VECTORS][rows], _POSITIONS: weights[_POSITIONS][:window]}
    config = {key: getattr(bert.config, key) for key in _SHAPE}
    config |= {"vocab_size": len(pieces), "max_position_embeddings": window}
    return Encoder(name, config, {key: tensor.half() for key, tensor in weights.items()}, pieces)


def new_bert(config: Mapping[str, Any], layers: int, dropout: float, attention: str) -> Any:
    """With random weights."""
    shape = {**config, "num_hidden_layers": layers}
    settings = BertConfig(
        **shape, hidden_dropout_prob=dropout, attention_probs_dropout_prob=dropout, attn_implementation=attention
    )
    return BertModel(settings, add_pooling_layer=False)
