"""The steps from the data folder to ``models/compact``. Each slow result is kept, so a build resumes."""

import json
import random
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np
import pandas as pd

from msa_core.labels import SENTIMENTS, TOWARD
from msa_core.languages import LANGUAGES
from msa_core.models.blend import Blend
from msa_core.models.calibration import softmax
from msa_core.models.compact.model import CompactModel
from msa_core.models.compact.network import CompactNetwork
from msa_core.models.compact.objective import LossWeights
from msa_core.models.compact.outputs import EMOTION, RATING, SENTIMENT, Outputs
from msa_core.models.compact.pieces import PieceTokenizer
from msa_core.models.compact.weights import quantised, with_packed_words
from msa_core.models.devices import has_bfloat16, pick_device
from msa_core.models.targets import SOFT_COLUMNS, SOFT_RATING_COLUMNS
from msa_core.progress import Reporter, silent
from msa_core.recipes.compact import labelling, plans, pretrained, rows, transfer, variants
from msa_core.recipes.compact.student import Stage, train_stage
from msa_core.recipes.compact.teacher import halve, tuned_teacher
from msa_core.recipes.corpus import BALANCE, data_file, dev_rows, mixture, model_card, raw_posts
from msa_core.recipes.taught import accurate_encoder
from msa_core.storage import SUFFIX, atomic_path, read_bundle, write_bundle

STARTER_SHARE = 0.35
_MAIN_LANGUAGES = ("en", "ja", "zh")
_NEW_TO_STARTER = ("written", "junk", "katakana")


@dataclass
class CompactBuild:
    """A build's inputs, and each of its results, made when it is first asked for."""

    data: Path
    work: Path
    plan: plans.Plan = plans.SHIPPED
    device: str = "auto"
    report: Reporter = silent

    @cached_property
    def all_rows(self) -> pd.DataFrame:
        return rows.task_rows(self.data)

    @cached_property
    def held_out(self) -> set[str]:
        return rows.held_out_keys(self.data, self.all_rows)

    @cached_property
    def train(self) -> pd.DataFrame:
        return rows.training_rows(self.data, self.all_rows, self.held_out).assign(split="train")

    @cached_property
    def unlabelled(self) -> pd.DataFrame:
        parts = [read(self.data, self.held_out) for read in (transfer.raw_rows, transfer.translated_rows)]
        return pd.concat(parts, ignore_index=True)

    @cached_property
    def vocabulary(self) -> pretrained.Vocabulary:
        """Return the trimmed vocabulary, which the teacher and the student share."""
        kept = self.work / "vocabulary.json"
        if not kept.exists():
            main = self.train["lang"].isin(_MAIN_LANGUAGES)
            words = [data_file(self.data, f"dictionaries/en-{lang}.wiktionary.tsv") for lang in ("ja", "zh")]
            corpora = [
                *(list(own["text"]) for _, own in self.train[main].groupby("lang")),
                *[list(self.train["text"][~main])] * 2,
                *(raw_posts(self.data, lang)[::4] for lang in _MAIN_LANGUAGES),
                [line for path in words for line in path.read_text("utf-8").splitlines()],
            ]
            full = pretrained.full_vocabulary(self.plan.student)
            with atomic_path(kept) as temporary:
                temporary.write_text(
                    json.dumps(pretrained.trimmed_vocabulary(full, corpora, self.plan.pieces))
                )
        return [(piece, score) for piece, score in json.loads(kept.read_text())]

    @cached_property
    def tokenizer(self) -> PieceTokenizer:
        return PieceTokenizer.from_vocabulary(self.vocabulary)

    def teacher(self) -> CompactNetwork:
        """Return the large teacher, ready to label."""

        def train(checkpoint: Path) -> CompactNetwork:
            posts = mixture(self.train, _scaled(plans.TEACHER_ROWS, self.plan.rounds))
            return tuned_teacher(
                posts, self.vocabulary, self.plan, checkpoint, pick_device(self.device), self.report
            )

        network = self._kept("teacher", train).requires_grad_(False)
        if has_bfloat16(pick_device(self.device)):
            halve(network)
        return network

    def first_student(self) -> CompactNetwork:
        """Return MiniLM cut to six layers, trained on the labels and on its own earlier vectors."""

        def train(checkpoint: Path) -> CompactNetwork:
            stage = Stage(
                self._first_rows,
                LossWeights(piece_dropout=0.03),
                self.plan.student_batch,
                0,
                self.plan.dropped,
            )
            return train_stage(self._minilm(self.vocabulary), self.tokenizer, stage, checkpoint, self.report)

        return self._kept("first", train)

    @cached_property
    def taught(self) -> pd.DataFrame:
        """Return labelled and raw posts, clauses and parallel sentences, with the teacher's logits."""
        clauses = rows.without(variants.clauses(self.train), self.held_out)
        counts = _scaled(plans.TAUGHT_ROWS, self.plan.taught)
        parts = [
            _first(self.train, counts),
            clauses.sample(frac=min(self.plan.taught, 1), random_state=0),
            transfer.with_originals(_first(self.unlabelled, counts)),
        ]
        posts = pd.concat(parts, ignore_index=True)[["text", "lang", "source", "original"]]
        posts = posts.drop_duplicates("text")
        originals = posts["original"].fillna(posts["text"])
        if not self.plan.teacher:
            return posts.assign(teacher=originals.map(self._accurate_logits(posts)), teacher_pieces=None)
        run = _runner(self.teacher(), self.tokenizer)
        logits = labelling.teacher_columns(originals, run, self.work / "teacher-labels", self.report)
        pieces = originals.map(logits["teacher_pieces"]).where(originals == posts["text"])
        return posts.assign(teacher=originals.map(logits["teacher"]), teacher_pieces=pieces)

    def starter_rows(self) -> pd.DataFrame:
        """Return the raw posts and translations with the teacher's probabilities, for ``starter``."""
        posts = self.taught[self.taught["source"].str.startswith(("raw/", "parallel/"))]
        logits = np.stack(posts["teacher"])
        soft = np.hstack([softmax(logits[:, SENTIMENT]), softmax(logits[:, RATING])])
        answers = dict(zip([*SOFT_COLUMNS, *SOFT_RATING_COLUMNS], soft.T, strict=True))
        labels = np.array(SENTIMENTS)[soft[:, SENTIMENT].argmax(axis=1)]
        return posts[["text", "lang"]].assign(label=labels, source="distilled", **answers)

    def second_student(self, blend: Blend) -> CompactNetwork:
        """Return the first student, trained on with the teacher's logits."""

        def train(checkpoint: Path) -> CompactNetwork:
            posts = self._second_rows()
            # On rows that the starter never saw, the student learns to outweigh the starter's errors.
            new = np.flatnonzero(posts["source"].isin(_NEW_TO_STARTER))
            logits, shares = np.zeros((2, len(posts), RATING.stop), np.float32)
            logits[new], shares[new] = blend.terms(
                list(posts["text"].iloc[new]), list(posts["lang"].iloc[new])
            )
            stage = Stage(
                posts, LossWeights(piece_dropout=0.05), self.plan.student_batch, 1, blend=(logits, shares)
            )
            return train_stage(self.first_student(), self.tokenizer, stage, checkpoint, self.report)

        return self._kept("second", train)

    def write(self, out: Path) -> None:
        """Blend the student with ``out``'s starter, calibrate the pair, and write ``models/compact``."""
        blend = Blend.of(str(out / "models" / f"starter{SUFFIX}"), STARTER_SHARE)
        self.finished(self.second_student(blend), blend).save(out / "models" / f"compact{SUFFIX}")

    def finished(self, network: CompactNetwork, blend: Blend) -> CompactModel:
        """Return a student as a quantised model, calibrated on the dev rows."""
        arrays = with_packed_words(quantised(network.weights()))
        model = CompactModel(self.tokenizer, arrays, network.heads, LANGUAGES, blend=blend)
        model.device = "cpu"
        model.calibrate(dev_rows(self.all_rows), BALANCE)
        targets = pd.concat(rows.read_table(self.data, f"targets/{name}") for name in rows.TARGET_SOURCES)
        model.calibrate(
            targets[targets["split"] == "dev"].rename(columns={"target": TOWARD}), rows.TARGET_BALANCE
        )
        model.card = model_card(self.train, 0) | {"starter": blend.digest}
        return model

    @cached_property
    def _first_rows(self) -> pd.DataFrame:
        """Return the first stage's rows. Those without labels, and some of the others, have a ``meaning``."""
        labelled = mixture(self.train, _scaled(plans.FIRST_ROWS, self.plan.rounds))
        extra = transfer.with_originals(
            _first(self.unlabelled, _scaled(plans.MEANING_ONLY_ROWS, self.plan.rounds))
        )
        shuffled = (
            labelled.drop_duplicates("text").query("source != 'templates'").sample(frac=1, random_state=0)
        )
        sampled = shuffled[shuffled.groupby("source").cumcount() < plans.MEANING_ROWS * self.plan.rounds]
        full = pretrained.full_vocabulary(self.plan.student)
        run = _runner(self._minilm(full), PieceTokenizer.from_vocabulary(full))
        texts = [*sampled["text"], *extra["original"].fillna(extra["text"])]
        vectors = labelling.meaning_column(texts, run, self.work / "meaning", self.report)["meaning"]
        posts = pd.concat([labelled, extra], ignore_index=True)
        return posts.assign(meaning=posts["original"].fillna(posts["text"]).map(vectors))

    def _second_rows(self) -> pd.DataFrame:
        labelled, rng = mixture(self.train, _scaled(plans.SECOND_ROWS, self.plan.rounds), 1), random.Random(0)
        counts = _scaled(plans.VARIANT_ROWS, self.plan.rounds)
        targeted = labelled[labelled["spans"].str.len() > 0]
        made = [
            variants.traditional(_some(labelled[labelled["lang"] == "zh"], counts["traditional"])),
            variants.katakana(_some(labelled[labelled["lang"] == "ja"], counts["katakana"]), self.data),
            variants.renamed_targets(_some(targeted, counts["renamed"]), rng),
            _some(variants.joined_targets(targeted, rng), counts["joined"]),
            variants.junk(counts["junk"], rng),
        ]
        taught, first = self.taught, self._first_rows
        unlabelled = taught[~taught["source"].isin(plans.SECOND_ROWS)][["text", "lang", "source", "original"]]
        meaning_only = first[first["source"].isin(plans.MEANING_ONLY_ROWS)][
            ["text", "lang", "source", "original"]
        ]
        parts = [labelled, rows.without(pd.concat(made), self.held_out), meaning_only, unlabelled]
        posts = pd.concat(parts, ignore_index=True)
        by_text = taught.set_index("text")
        vectors = first.dropna(subset="meaning").drop_duplicates("text").set_index("text")["meaning"]

        def looked_up(column: pd.Series) -> pd.Series:
            return posts["text"].map(column).combine_first(posts["original"].map(column))

        return posts.assign(
            teacher=looked_up(by_text["teacher"]),
            teacher_pieces=posts["text"].map(by_text["teacher_pieces"]),
            meaning=looked_up(vectors),
        )

    def _accurate_logits(self, posts: pd.DataFrame) -> pd.Series:
        """Return ``accurate``'s logits by text. English originals get the first student's emotions too."""
        translated = posts["original"].notna()
        langs = posts["lang"].mask(translated, "en").set_axis(posts["original"].fillna(posts["text"]))
        logits = labelling.sentiment_column(
            langs[~langs.index.duplicated()],
            accurate_encoder(self.device),
            self.work / "accurate",
            self.report,
        )["teacher"]
        english = list(posts["original"][translated].unique())
        felt = _runner(self.first_student(), self.tokenizer)(english).posts[:, EMOTION]
        for text, emotions in zip(english, felt, strict=True):
            logits[text] = np.r_[logits[text][: EMOTION.start], emotions]
        return logits

    def _minilm(self, vocabulary: pretrained.Vocabulary) -> CompactNetwork:
        weights = pretrained.pretrained_weights(self.plan.student, vocabulary)
        return CompactNetwork(*weights).to(pick_device(self.device))

    def _kept(self, name: str, train: Callable[[Path], CompactNetwork]) -> CompactNetwork:
        """Open the network of this name in ``work``, which is trained first if it is not there."""
        kept, checkpoint = self.work / f"{name}{SUFFIX}", self.work / f"{name}-checkpoint{SUFFIX}"
        if not kept.exists():
            network = train(checkpoint)
            write_bundle(kept, "checkpoint", {"heads": network.heads}, network.weights())
            checkpoint.unlink(missing_ok=True)
        bundle = read_bundle(kept, "checkpoint")
        return CompactNetwork(bundle.arrays, bundle.meta["heads"]).to(pick_device(self.device))


def _runner(network: CompactNetwork, tokenizer: PieceTokenizer) -> Callable[[Sequence[str]], Outputs]:
    return lambda texts: network.run([encoding.ids for encoding in tokenizer(texts)])


def _scaled(counts: Mapping[str, int], factor: float) -> dict[str, int]:
    return {name: max(round(count * factor), 1) for name, count in counts.items()}


def _first(posts: pd.DataFrame, counts: Mapping[str, int]) -> pd.DataFrame:
    """Return the first rows of each source that has a count."""
    return posts[posts.groupby("source").cumcount() < posts["source"].map(counts)]


def _some(posts: pd.DataFrame, count: int) -> pd.DataFrame:
    return posts.sample(min(count, len(posts)), random_state=0)
