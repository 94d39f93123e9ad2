"""Lu et al.'s own comparison: the same vectors unmapped, under TM and under OT."""

from dataclasses import dataclass, field
from pathlib import Path

from msa_core.alignment.aligner import Aligner
from msa_core.alignment.dictionaries import default_dictionary
from msa_core.alignment.space import Space
from msa_core.embeddings.store import open_vectors
from msa_core.embeddings.vectors import Vectors
from msa_core.paths import ASSETS
from msa_core.storage import SUFFIX, content_digest, read_header

PAIRS = 3000
_LANGS = ("en", "ja", "zh")


@dataclass(frozen=True, eq=False)
class ComparedMaps(Space):
    """A space under its last map, with the same vectors under each of the ``maps``, by name."""

    maps: dict[str, dict[str, Vectors]] = field(default_factory=dict)


def paper_maps(pack: Path = ASSETS) -> ComparedMaps:
    """Map the shipped vectors by TM and by OT, as the Align page does when it opens."""
    english, *others = (open_vectors(path) for path in _files(pack))
    aligners = [Aligner(english, each, default_dictionary(each.lang)) for each in others]
    maps = {
        method: {each.lang: each for aligner in aligners for each in aligner.mapped(method, PAIRS)}
        for method in ("tm", "ot")
    }
    unmapped = {each.lang: each for each in (english, *others)}
    held_out = {aligner.source.lang: aligner.test_words for aligner in aligners}
    return ComparedMaps(maps["ot"], {"method": "ot", "pairs": PAIRS}, unmapped, held_out, maps)


def paper_maps_digest(pack: Path = ASSETS) -> str:
    """Return what stands for the content hash of :func:`paper_maps`, without fitting them."""
    return content_digest(
        {"vectors": [read_header(path).digest for path in _files(pack)], "pairs": PAIRS}, {}
    )


def _files(pack: Path) -> list[Path]:
    return [pack / "vectors" / f"starter-{lang}{SUFFIX}" for lang in _LANGS]
