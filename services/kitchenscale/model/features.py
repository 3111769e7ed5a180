"""The features of the line layout. Each position is a few bags of them, and training and serving share these."""

from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import pairwise
from string import ascii_lowercase

from kitchenscale.model.words import bare_words, split_name, stem

ASIDE = "aside:"
IN_TITLE = "line:in the title"
_MOST_WORDS = 12
_MOST_TAGS = 24
_AFFIX = 4  # letters
_SHORTEST_MENDED, _LONGEST_MENDED = 4, 20  # letters; a shorter word is one slip away from too many others


class FeatureVocabulary:
    """Numbers the features that a model knows. The commonest come first, and a plain word has no label."""

    def __init__(self, features: Iterable[str]) -> None:
        self.features = list(features)
        self._ids = {feature: number for number, feature in enumerate(self.features)}
        self.spelt = lru_cache(20_000)(self._spelt)

    def ids(self, features: Iterable[str]) -> list[int]:
        """The numbers of those that are known."""
        return [number for number in map(self._ids.get, features) if number is not None]

    def _spelt(self, word: str) -> str:
        """The word if it is known; else the commonest that is one slip of the pen away, if there is one."""
        if word in self._ids or not (word.isalpha() and _SHORTEST_MENDED <= len(word) <= _LONGEST_MENDED):
            return word
        near = self.ids(_one_slip_from(word))
        return self.features[min(near)] if near else word


def name_features(name: str, vocabulary: FeatureVocabulary | None = None) -> list[str]:
    """With a vocabulary, misspelt words are mended. A word that is still unknown leaves its first and last letters."""
    food, aside = (part[:_MOST_WORDS] for part in split_name(name))
    if vocabulary:
        food = tuple(map(vocabulary.spelt, food))
    features = [*food, *_pairs("pair:", food), *(ASIDE + word for word in aside), *_pairs(ASIDE, aside)]
    for word in food:
        if len(word) > _AFFIX:
            features += f"start:{word[:_AFFIX]}", f"end:{word[-_AFFIX:]}"
    if food:  # English names the food last, and French first
        features += f"last:{food[-1]}", f"name:{' '.join(food)}"
    if len(food) > 1:
        features.append(f"first:{food[0]}")
    return features


def title_features(title: str, vocabulary: FeatureVocabulary | None = None) -> list[str]:
    words = bare_words(title)[:_MOST_WORDS]
    if vocabulary:
        words = list(map(vocabulary.spelt, words))
    endings = [f"end:{word[-_AFFIX:]}" for word in words[-1:] if len(word) > _AFFIX]
    return [*words, *_pairs("pair:", words), *(f"dish:{word}" for word in words[-1:]), *endings]


def tag_features(tags: Sequence[str]) -> list[str]:
    return [f"tag:{' '.join(bare_words(tag))}" for tag in tags[:_MOST_TAGS]]


def yield_features(name: str) -> list[str]:
    """Of what a yield counts. One loaf and four loaves must differ by their number alone."""
    words = [word for word in bare_words(name)[:_MOST_WORDS] if word.isalpha()]
    return [f"yield:{stem(word.replace('loaves', 'loaf'))}" for word in words]


def language_features(language: str) -> list[str]:
    return [f"language:{language}"] if language and language != "en" else []


def in_title(names: Iterable[str], title: str) -> list[bool]:
    """For each name, whether the title holds its last word, as "Carrot Cake" does of "grated carrots"."""
    named = set(map(stem, bare_words(title)))
    return [bool(food) and stem(food[-1]) in named for food, _ in map(split_name, names)]


def _pairs(label: str, words: Sequence[str]) -> list[str]:
    return [f"{label}{first} {second}" for first, second in pairwise(words)]


def _one_slip_from(word: str) -> Iterator[str]:
    """With a letter dropped, swapped, changed or added. The first is seldom the wrong one, so it stays."""
    for at in range(1, len(word) + 1):
        head, tail = word[:at], word[at:]
        yield head + tail[1:]
        yield head + tail[1:2] + tail[:1] + tail[2:]
        for letter in ascii_lowercase:
            yield head + letter + tail[1:]
            yield head + letter + tail
