"""The UMAP layouts that Explore opens on."""

from pathlib import Path

from msa_core.alignment.store import open_space
from msa_core.embeddings.projection import LayoutSettings, umap_layout
from msa_core.exploration.layouts import layout_key, save_layout
from msa_core.exploration.points import BEST_SPACE, table_points, word_points
from msa_core.progress import Reporter, silent
from msa_core.storage import SUFFIX, Array, content_digest, read_header
from msa_core.workspace.datasets import load_posts


def build_layout(data: Path, out: Path, report: Reporter = silent) -> None:
    """Write ``out/layouts``: each space's words in 2D and 3D, and the sample posts in the best space."""
    files = sorted((out / "spaces").glob(f"*{SUFFIX}"))
    fitted: dict[str, Array] = {}  # The spaces have one side before mapping, which is fitted once.
    for done, file in enumerate(files):
        report(done / len(files), f"Fitting UMAP on the space {file.stem}")
        space = open_space(file)
        scenes = {"words": word_points(space)}
        if file.stem == BEST_SPACE:
            scenes["posts"] = table_points(space, load_posts(out / "sample.csv").posts)
        for scene, points in scenes.items():
            for settings in (LayoutSettings(2), LayoutSettings(3)):
                layout = {}
                for side, matrix in points.sides.items():
                    same = content_digest({"dimensions": settings.dimensions}, {"": matrix})
                    if same not in fitted:
                        fitted[same] = umap_layout(matrix, settings)
                    layout[side] = fitted[same]
                path = out / "layouts" / f"{file.stem}-{scene}-{settings.dimensions}d{SUFFIX}"
                save_layout(path, layout_key(read_header(file).digest, points, settings), settings, layout)
