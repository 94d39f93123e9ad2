"""A project's themes: finding and editing them, and giving each post its theme."""

from __future__ import annotations

import shutil
from collections.abc import Callable

import pandas as pd

from msa_core import themes as theme_tools
from msa_core.errors import MsaError
from msa_core.progress import Reporter, part, silent
from msa_core.projects.meaning import vector_results, vectors
from msa_core.projects.parquet import TEXT_KEY, Results
from msa_core.projects.scoring import pieces, scores
from msa_core.projects.store import Project, SavedThemes, changing, new_token
from msa_core.storage import Array
from msa_core.themes import NO_THEME, Emerging, ThemeSet
from msa_core.themes.distractors import brand_names
from msa_core.themes.encoders import DEFAULT_ENCODER

MAX_UNDO = 5
MAX_AT_ONCE = 5_000


def stored_themes(project: Project) -> ThemeSet | None:
    """Load the project's themes, if it has any."""
    return theme_tools.load_themes(project.file(project.themes[-1].file)) if project.themes else None


def theme_results(project: Project, saved: SavedThemes | None = None) -> Results:
    """Return the stored theme of each post, by its ``key``. Renaming or hiding a theme keeps them."""
    return Results(project, "themes", (saved or project.themes[-1]).grouping)


def theme_sample(posts: pd.DataFrame) -> pd.DataFrame:
    """Return the distinct texts that themes are found in: the first in the random order of all reading."""
    return posts.drop_duplicates(TEXT_KEY).nsmallest(theme_tools.SAMPLE_POSTS, TEXT_KEY).sort_index()


def find_themes(
    project: Project,
    posts: pd.DataFrame,
    within: str = "",
    encoder: str = DEFAULT_ENCODER,
    report: Reporter = silent,
    first: bool = False,
) -> None:
    """Find themes in a sample of these scored posts, and make them the project's.

    ``within`` describes the filter that chose the posts. ``first`` themes give way to any that another
    session has stored meanwhile, and are dropped if some of their posts were taken back.
    """
    sample = with_languages(project, theme_sample(posts))
    embedded = vectors(project, part(report, 0, 0.85), as_stated(sample), encoder)
    ignore = _brands_other_names(project, sample)
    found = theme_tools.find_themes(
        sample, embedded, encoder=encoder, ignore=ignore, report=part(report, 0.85, 1)
    )
    held, seen = project.named_files(), project.last_number
    with changing(project) as latest:
        if not (first and (latest.themes or held - latest.named_files())):
            _store(latest, found, SavedThemes("", new_token(), within, seen))
    assign_sample(project, posts)


def edit_themes(project: Project, edit: Callable[[ThemeSet], ThemeSet], regroups: bool = True) -> None:
    """Apply an edit to the latest themes. One that ``regroups`` leaves every post to be assigned again."""
    with changing(project) as latest:
        if (themes := stored_themes(latest)) is None:
            raise MsaError("The project has no themes yet.", "Wait until they are found.")
        last = latest.themes[-1]
        grouping = new_token() if regroups else last.grouping
        _store(latest, edit(themes), SavedThemes("", grouping, last.within, last.seen))


def undo_themes(project: Project) -> None:
    """Go back to the themes as they were before the last change."""
    with changing(project) as latest:
        if len(latest.themes) > 1:
            _drop(latest, -1)


def mark_seen(project: Project) -> None:
    """Stop looking for new themes among the posts that the project holds now."""
    with changing(project) as latest:
        for saved in latest.themes[-1:]:
            saved.seen = latest.last_number


def assign_themes(project: Project, posts: pd.DataFrame, report: Reporter = silent) -> None:
    """Store the theme of each of these scored posts that has none yet, reading it first if need be."""
    if (themes := stored_themes(project)) is None:
        return
    results = theme_results(project)
    missing = posts[~results.has(posts["key"].to_numpy())].sort_values(TEXT_KEY)
    for piece in pieces(missing, "Sorting into themes", report, first=1_000):
        embedded = vectors(project, posts=piece, encoder=themes.encoder)
        ids = theme_tools.assign(themes, with_languages(project, piece), embedded)
        results.append(piece["key"].to_numpy(), pd.DataFrame({"theme": ids}))


def assign_sample(project: Project, posts: pd.DataFrame) -> None:
    """Assign a random part of the posts that have been read, so that changed themes have figures at once."""
    if (themes := stored_themes(project)) is not None:
        read = posts[vector_results(project, themes.encoder).has(posts[TEXT_KEY].to_numpy())]
        assign_themes(project, read.nsmallest(MAX_AT_ONCE, TEXT_KEY, keep="all"))


def theme_ids(project: Project, keys: Array) -> tuple[Array, Array]:
    """Return each post's theme by its id, and which posts have been assigned."""
    table, found = theme_results(project).lookup(keys, ["theme"])
    return table["theme"].cast("int64").fill_null(NO_THEME).to_numpy(), found


def saved_themes(
    project: Project, posts: pd.DataFrame, report: Reporter = silent
) -> tuple[ThemeSet, Array] | None:
    """Return the project's themes and the id of each post's, finding and assigning them where needed."""
    if not project.themes:
        find_themes(project, posts, report=report, first=True)
    refresh_themes(project)
    assign_themes(project, posts, report)
    themes = stored_themes(project)
    return None if themes is None else (themes, theme_ids(project, posts["key"].to_numpy())[0])


def refresh_themes(project: Project, report: Reporter = silent) -> None:
    """Carry the themes over to a new release of their encoder. Their names and ids stay."""
    themes = stored_themes(project)
    if themes and themes.identity != theme_tools.load_encoder(themes.encoder).identity:
        edit_themes(project, lambda latest: theme_tools.refreshed(latest, report))


def new_themes(project: Project, themes: ThemeSet, posts: pd.DataFrame) -> list[Emerging]:
    """Return the themes that have emerged in posts added since the themes were found."""
    later = with_languages(project, theme_sample(posts[posts["addition"] > project.themes[-1].seen]))
    if later.empty:
        return []
    return theme_tools.emerging(
        themes, later, vectors(project, posts=as_stated(later), encoder=themes.encoder)
    )


def with_languages(project: Project, posts: pd.DataFrame) -> pd.DataFrame:
    """Return the posts with the language that scoring settled on, and the export's own as ``stated``."""
    langs = scores(project).lookup(posts[TEXT_KEY].to_numpy(), ["lang"])[0]["lang"].cast("string")
    return posts.assign(
        text=posts["text"].fillna(""), stated=posts.get("lang"), lang=langs.fill_null("und").to_pandas().array
    )


def as_stated(posts: pd.DataFrame) -> pd.DataFrame:
    """Undo :func:`with_languages`, since a post's results rest on the language that its export stated."""
    return posts.assign(lang=posts["stated"])


def _brands_other_names(project: Project, sample: pd.DataFrame) -> list[str]:
    """Return every name of the targets that are brands. An aspect such as "food" may well be a theme."""
    brands = {name.casefold() for name in brand_names(sample, ())} if project.targets else set()
    names = ([name, *aliases] for name, aliases in project.targets.items())
    return [name for each in names if brands.intersection(map(str.casefold, each)) for name in each]


def _store(project: Project, themes: ThemeSet, saved: SavedThemes) -> None:
    saved.file = new_token()
    theme_tools.save_themes(themes, project.file(saved.file))
    project.themes.append(saved)
    if len(project.themes) > MAX_UNDO + 1:
        _drop(project, 0)


def _drop(project: Project, place: int) -> None:
    """Forget one version of the themes, and its posts' themes unless another version shares them."""
    dropped = project.themes.pop(place)
    if all(each.grouping != dropped.grouping for each in project.themes):
        shutil.rmtree(theme_results(project, dropped).folder, ignore_errors=True)
