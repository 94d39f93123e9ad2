from dataclasses import replace

import numpy as np
import pytest
from scipy.linalg import orthogonal_procrustes

from msa_core.alignment.aligner import Aligner
from msa_core.alignment.maps import METHODS, get_method
from msa_core.alignment.maps.least_squares import least_squares
from msa_core.alignment.maps.orthogonal import procrustes
from msa_core.alignment.normalising import ITERATIVE, normalised
from msa_core.errors import MsaError
from tests.alignment.planted import planted

X, Z = np.random.default_rng(0).normal(size=(2, 200, 9))


def test_ot_is_scipys_procrustes():
    assert np.allclose(procrustes(X, Z), orthogonal_procrustes(X, Z)[0])


def test_tm_is_the_pseudo_inverse_even_with_a_repeated_column():
    flat = np.hstack([X, X[:, :1]])
    assert np.allclose(least_squares(X, Z), np.linalg.pinv(X) @ Z)
    assert np.allclose(least_squares(flat, Z), np.linalg.pinv(flat, 1e-9) @ Z)


@pytest.mark.parametrize("method", [name for name in METHODS if name != "none"])
def test_every_map_finds_a_planted_rotation(method):
    metrics = Aligner(*planted()).measure(method, 1000).metrics()
    assert metrics["angle_before"] > 60
    assert metrics["precision_at_1"] > 0.99
    assert metrics["angle_after"] < (0.1 if METHODS[method].closed_form else 10)


@pytest.mark.parametrize(("method", "centred"), [("ot-ln", False), ("ot-ln-mc", True)])
def test_the_papers_normalised_maps_match_their_definitions(method, centred):
    target, source, pairs = planted(noise=0.5)
    aligner = Aligner(target, source, pairs)
    x, z = (v.matrix / np.linalg.norm(v.matrix, axis=1, keepdims=True) for v in (source, target))
    if centred:
        x, z = x - x.mean(axis=0), z - z.mean(axis=0)
    rows = aligner.pivots.train[:300]
    english, moved = aligner.mapped(method, 300)
    assert np.allclose(english.matrix, z, atol=1e-5)
    assert np.allclose(moved.matrix, x @ orthogonal_procrustes(x[rows[:, 0]], z[rows[:, 1]])[0], atol=1e-4)


def test_iterative_normalisation_gives_unit_rows_with_no_mean():
    matrix = normalised(X + 3, ITERATIVE)
    assert np.allclose(np.linalg.norm(matrix, axis=1), 1)
    assert np.abs(matrix.mean(axis=0)).max() < 1e-4


def test_on_noisy_pairs_tm_has_the_smaller_angle_and_ot_keeps_the_neighbours():
    aligner = Aligner(*planted(noise=1.5))
    tm, ot = (aligner.measure(method, 1000).metrics() for method in ("tm", "ot"))
    assert tm["angle_after"] < ot["angle_after"]
    assert tm["neighbours_kept"] < 0.9 < 0.999 < ot["neighbours_kept"]


def test_refinement_gains_on_a_small_dictionary():
    aligner = Aligner(*planted(noise=0.35))
    plain, refined = (aligner.measure(m, 16).metrics()["precision_at_1"] for m in ("ot-iter", "ot-refine"))
    assert refined > plain + 0.03


def test_rcsls_undoes_a_stretch_that_a_rotation_cannot():
    target, source, pairs = planted(noise=0.2)
    stretched = replace(source, matrix=source.matrix * np.geomspace(1, 6, 12, dtype=np.float32))
    aligner = Aligner(target, stretched, pairs)
    plain, trained = (aligner.measure(m, 1000).metrics()["precision_at_1"] for m in ("ot-iter", "rcsls"))
    assert trained > plain + 0.05


def test_the_network_follows_a_bend_that_tm_cannot():
    target, source, pairs = planted()
    bent = replace(target, matrix=np.abs(target.matrix - 0.5))
    aligner = Aligner(bent, source, pairs)
    linear, curved = (aligner.measure(m, 1000).metrics()["precision_at_10"] for m in ("tm", "mlp"))
    assert curved > linear + 0.3


def test_methods_go_by_name_or_by_the_papers_title():
    assert get_method("OT+LN&MC") is get_method(" OT-LN-MC")
    with pytest.raises(MsaError, match="Choose among none, tm, ot"):
        get_method("cca")
