"""The table of moves: where each released name is now. :mod:`msa_core.aliases` keeps the old ones working.

Paths are relative to ``msa_core``. After moving or renaming something that was released, add a line;
``tests/test_released_interface.py`` names any that is missing. Code inside the package uses only new names.
"""

# "old.module": "new.module". A package's line covers its modules, unless they have their own.
MODULES: dict[str, str] = {
    "embeddings.training": "embeddings.skipgram",
    "evaluation.folds": "evaluation.splits",
    "models.balikas": "papers.balikas2017.models",
    "models.balikas.training": "papers.balikas2017.models.bilstm_training",
    "models.classic": "papers.lu2018.baselines",
    "models.classic.frozen_peaks": "models.cnn.frozen_peaks",
    "models.cnn.training": "models.cnn.network_training",
    "models.encoder.training": "models.encoder.finetuning",
    "models.triage": "preprocessing.triage",
    "workflows": "training",
    "workflows.add_language": "training.new_language",
    "workflows.aligning": "alignment.induced",
    "workflows.alignment_tables": "alignment.summary",
    "workflows.classifying": "inference.scoring",
    "workflows.classifying_folder": "inference.folders",
    "workflows.classifying_models": "inference.model_reference",
    "workflows.classifying_workers": "inference.workers",
    "workflows.cluster": "inference.cluster",
    "workflows.comparison": "evaluation.runs",
    "workflows.dashboard": "analysis",
    "workflows.dashboard.adapting": "projects.adapting",
    "workflows.dashboard.corrections": "projects.corrections",
    "workflows.dashboard.report": "reports.html",
    "workflows.dashboard.saving": "projects.saving",
    "workflows.embedding": "embeddings.building",
    "workflows.encoder_spaces": "alignment.encoder_spaces",
    "workflows.layouts": "exploration.layouts",
    "workflows.library": "library",
    "workflows.loading": "models.loading",
    "workflows.map_points": "exploration.points",
    "workflows.pack": "recipes",
    "workflows.pack.drills": "recipes.templates",
    "workflows.pasting": "inference.pasted",
    "workflows.public_data": "workspace.public_data",
    "workflows.reproduce": "papers",
    "workflows.reproduce.results": "evaluation.results",
    "workflows.server_paths": "workspace.server_paths",
    "workflows.side_by_side": "evaluation.side_by_side",
    "workflows.training": "training.trainer",
    "workflows.training_calibration": "training.calibration",
    "workflows.training_plan": "training.plan",
    "workflows.training_rows": "training.rows",
}

# "released.module:name": "new.module:name", for what was renamed or did not go with its module.
NAMES: dict[str, str] = {
    "models.balikas:CLASSIFIERS": "models.baselines:CLASSIFIERS",
    "models.balikas:KINDS": "models.baselines:BALIKAS_KINDS",
    "models.classic:KINDS": "models.baselines:LU_KINDS",
    "workflows.aligning:MEASURES": "alignment.summary:MEASURES",
    "workflows.aligning:plain_reading": "alignment.summary:plain_reading",
    "workflows.comparison:in_split": "evaluation.splits:in_split",
    "workflows.comparison:splits_of": "evaluation.splits:splits_of",
    "workflows.loading:load_posts": "workspace.datasets:load_posts",
    "workflows.loading:load_space": "alignment.store:load_space",
    "workflows.loading:load_vectors": "embeddings.store:load_vectors",
    "workflows.pack.scores:right_answers": "evaluation.results:right_answers",
    "workflows.reproduce.balikas2017:reproduce": "papers.balikas2017.experiment:reproduce",
    "workflows.reproduce.lu2018:reproduce": "papers.lu2018.experiment:reproduce",
    "workflows.reproduce.results:own_path": "papers.runs:own_path",
    "workflows.reproduce.results:runs_folder": "papers.runs:runs_folder",
    "workflows.training_rows:split_name": "evaluation.splits:split_name",
}

# "module:Class.old": "new", by the class's present path. It covers methods, attributes and fields
# (with the constructor's keyword), in subclasses too. A field that is stored by name must keep its name.
MEMBERS: dict[str, str] = {}

# "module:function(old)" or "module:Class.method(old)": "new", by the function's present path.
ARGUMENTS: dict[str, str] = {}
