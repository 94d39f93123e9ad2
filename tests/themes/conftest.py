import pytest

from msa_core.themes import Steps, find_themes
from msa_core.themes.clustering import cluster_points
from msa_core.themes.encoders import ENCODERS
from tests.themes.made import ENCODER, MeanOfWords, posts_about


@pytest.fixture(scope="module", autouse=True)
def stand_in_encoder():
    with pytest.MonkeyPatch.context() as patch:
        patch.setitem(ENCODERS, ENCODER, MeanOfWords)
        yield


@pytest.fixture(scope="module")
def posts():
    return posts_about()


@pytest.fixture(scope="module")
def found(posts, stand_in_encoder):
    """Four themes that leave out the posts which fit none."""
    return find_themes(
        posts, encoder=ENCODER, steps=Steps(cluster=lambda points, _: cluster_points(points, 4))
    )


@pytest.fixture(scope="module")
def four(posts, stand_in_encoder):
    return find_themes(posts, encoder=ENCODER, count=4)
