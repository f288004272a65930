"""Starting points from the Hugging Face hub: encoders of the BERT and RoBERTa families."""

import json
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import torch
from huggingface_hub import hf_hub_download
from huggingface_hub.errors import EntryNotFoundError, HfHubHTTPError, HFValidationError
from safetensors.torch import load_file
from tokenizers import Tokenizer
from torch import Tensor

from sayso.errors import SaysoError
from sayso.mining.decoding import WINDOW
from sayso.training.encoder import TRANSFORMER, Architecture
from sayso.training.network import Network

# RoBERTa's position table starts after its padding index.
_FIRST_POSITION = {"bert": 0, "roberta": 2, "xlm-roberta": 2}
_LAYER_PARTS = {
    "query_key_value": [f"attention.self.{part}" for part in ("query", "key", "value")],
    "attention_output": ["attention.output.dense"],
    "attention_norm": ["attention.output.LayerNorm"],
    "expand": ["intermediate.dense"],
    "contract": ["output.dense"],
    "norm": ["output.LayerNorm"],
}


def pretrained_tokenizer(name: str) -> Tokenizer:
    tokenizer = Tokenizer.from_file(str(_fetch(name, "tokenizer.json")))
    tokenizer.no_truncation()
    tokenizer.no_padding()
    return tokenizer


def pretrained_network(
    name: str, *, layers: int | None = None, kept_ids: Sequence[int] | None = None
) -> Network:
    """The encoder `name`, a hub name or a folder, under untrained heads.

    `layers` keeps the lowest so many layers, and `kept_ids` those rows of its vocabulary.
    """
    config = json.loads(_fetch(name, "config.json").read_bytes())
    family = config.get("model_type")
    if family not in _FIRST_POSITION:
        raise SaysoError(
            f"{name} is a {family} model. Choose one of: {', '.join(_FIRST_POSITION)}."
        )
    theirs = {
        _current_name(key): value.float()
        for key, value in load_file(_fetch(name, "model.safetensors")).items()
    }
    depth = layers or config["num_hidden_layers"]
    ours = _convert(theirs, depth, _FIRST_POSITION[family])
    if kept_ids is not None:
        ours["tokens.weight"] = ours["tokens.weight"][list(kept_ids)]
    network = Network(
        Architecture(
            vocabulary=len(ours["tokens.weight"]),
            width=config["hidden_size"],
            layers=TRANSFORMER * depth,
            heads=config["num_attention_heads"],
            feedforward=config["intermediate_size"],
            positions=WINDOW,
            screen_after=max(1, depth // 4),
            norm_epsilon=config["layer_norm_eps"],
        )
    )
    network.encoder.load_state_dict(ours)
    return network


def network_over_embeddings(source: Network, **shape: object) -> Network:
    """A new network of another shape, whose embeddings are the main components of `source`'s."""
    network = Network(replace(source.shape, **shape))  # type: ignore[arg-type]
    table = source.encoder.tokens.weight.detach()
    table = table - table.mean(0)
    axes = torch.linalg.svd(table, full_matrices=False).Vh[: network.shape.width]
    projected = table @ axes.T
    network.encoder.tokens.weight.data = projected / projected.std() * 0.3
    return network


def _fetch(name: str, file: str) -> Path:
    if Path(name).is_dir():
        return Path(name, file)
    try:
        return Path(hf_hub_download(name, file))
    except (HfHubHTTPError, EntryNotFoundError, HFValidationError) as error:
        raise SaysoError(
            f"cannot fetch {file} of the encoder '{name}'. Check the name and the connection."
        ) from error


def _current_name(key: str) -> str:
    key = key.removeprefix("roberta.").removeprefix("bert.")
    return key.replace(".gamma", ".weight").replace(".beta", ".bias")


def _convert(theirs: dict[str, Tensor], depth: int, first_position: int) -> dict[str, Tensor]:
    positions = theirs["embeddings.position_embeddings.weight"][first_position:][:WINDOW]
    ours = {
        "tokens.weight": theirs["embeddings.word_embeddings.weight"],
        "positions": positions + theirs["embeddings.token_type_embeddings.weight"][0],
    }
    for leaf in ("weight", "bias"):
        ours[f"norm.{leaf}"] = theirs[f"embeddings.LayerNorm.{leaf}"]
        for layer in range(depth):
            for part, sources in _LAYER_PARTS.items():
                tensors = [theirs[f"encoder.layer.{layer}.{source}.{leaf}"] for source in sources]
                ours[f"layers.{layer}.{part}.{leaf}"] = torch.cat(tensors)
    return ours
