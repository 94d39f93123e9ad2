import pytest

from msa_core.errors import MsaError
from msa_core.workspace.server_paths import refuse_model_folders, refuse_paths


@pytest.fixture(autouse=True)
def working_folder(tmp_path, monkeypatch):
    (tmp_path / "models" / "mine").mkdir(parents=True)
    (tmp_path / "en-words.csv").touch()
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize(
    "value",
    [
        "/srv/absent", "hf:/srv/absent", "hf: models/mine", "models/mine", "./models", ".", "../absent",
        "absent/../models", "~/absent", "packages,en=/srv/absent.csv", "packages, en-words.csv", "a" * 501,
    ],
)  # fmt: skip
def test_a_path_is_refused_however_it_is_written(value):
    with pytest.raises(MsaError):
        refuse_paths([value])


def test_hub_names_and_plain_settings_pass_and_folders_in_a_stored_model_do_not():
    refuse_paths(
        ["owner/name", "hf:owner/mt-{lang}-en", "xlm-roberta-base", 0.5, "1e-3", "3,4,5", "packages", ""]
    )
    refuse_model_folders({"settings": {"base": "owner/name"}, "model": {"languages": ["en"]}})
    for config in (
        {"repo": "/srv/m"},
        {"settings": {"base": "models"}},
        {"translator": {"model": "models/mine"}},
    ):
        with pytest.raises(MsaError, match="names a file or folder"):
            refuse_model_folders(config)
