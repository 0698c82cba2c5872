"""A model's own tokenizer."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from tokenizers import BertWordPieceTokenizer, Tokenizer, normalizers

from newsdesk.errors import NewsdeskError
from newsdesk.features.encoder.reading import Reading, optional_json

CHARACTERS_PER_TOKEN = 20  # no more of a long text than this allows is tokenized
_WORDPIECE = ("bert", "distilbert", "electra")
_WORD_STARTS = ("▁", "Ġ")  # how SentencePiece and byte-level BPE mark the start of a word


@dataclass(frozen=True)
class Pieces:
    ids: list[list[int]]
    cut: list[bool]  # whether each text was longer than the model reads


def read_tokenizer(folder: Path) -> Tokenizer:
    config = optional_json(folder / "tokenizer_config.json")
    family = optional_json(folder / "config.json").get("model_type")
    if (folder / "tokenizer.json").exists():
        tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
    elif (folder / "vocab.txt").exists() and family in _WORDPIECE:
        tokenizer = Tokenizer.from_str(BertWordPieceTokenizer(str(folder / "vocab.txt")).to_str())
    else:
        raise NewsdeskError(
            "it has no tokenizer.json. Add it with its tokenizer's save_pretrained."
        )
    # As in transformers, these settings overrule tokenizer.json.
    if isinstance(normalizer := tokenizer.normalizer, normalizers.BertNormalizer):
        normalizer.lowercase = config.get("do_lower_case", normalizer.lowercase)
        normalizer.strip_accents = config.get("strip_accents", normalizer.strip_accents)
        normalizer.handle_chinese_chars = config.get(
            "tokenize_chinese_chars", normalizer.handle_chinese_chars
        )
    if len(tokenizer.get_added_tokens_decoder()) >= tokenizer.get_vocab_size():
        raise NewsdeskError("its tokenizer knows no words. Add the one that it was trained with.")
    tokenizer.no_padding()
    tokenizer.no_truncation()
    return tokenizer


def lower_case(tokenizer: Tokenizer) -> None:
    others = [tokenizer.normalizer] if tokenizer.normalizer else []
    tokenizer.normalizer = normalizers.Sequence([normalizers.Lowercase(), *others])


def prompt_tokens(tokenizer: Tokenizer, prompt: str) -> int:
    """How many tokens stand before a text's own."""
    special = tokenizer.encode(prompt).special_tokens_mask
    return len(special) - special[-1] if prompt else 0


def tokenize(tokenizer: Tokenizer, reading: Reading, texts: Sequence[str]) -> Pieces:
    most = CHARACTERS_PER_TOKEN * reading.most_tokens
    readable = [reading.prompt + text[:most].encode(errors="replace").decode() for text in texts]
    encoded = tokenizer.encode_batch_fast(readable)
    pairs = zip(encoded, texts, strict=True)
    cut = [bool(each.overflowing) or len(text) > most for each, text in pairs]
    return Pieces([each.ids for each in encoded], cut)


def subwords(tokenizer: Tokenizer) -> dict[int, str]:
    """Each row's subword, marked by ## where it stands inside a word."""
    pieces = {row: piece for piece, row in tokenizer.get_vocab().items()}
    if any(piece.startswith(_WORD_STARTS) for piece in pieces.values()):
        pieces = {
            row: piece[1:] if piece.startswith(_WORD_STARTS) else f"##{piece}"
            for row, piece in pieces.items()
        }
    return dict(sorted(pieces.items()))
