"""Rerunning the tables of the two papers.

Each has a package here, with its baseline models and its experiment. ``experiment.reproduce(data, quick,
seed, device, folder, report, run_tasks)`` may take options of its own by keyword. It returns JSON with

- ``rows``: each has ``system``, ``metric``, ``mean``, ``sd`` and ``paper``, and may have ``table``,
  ``low`` and ``high``;
- ``claims``: each has ``claim``, ``held`` (None where the data cannot tell) and ``evidence``;
- ``method``: a paragraph on what was run; and ``quick`` and ``seed``.
"""

PAPERS = {"lu2018": "Lu et al. (2018)", "balikas2017": "Balikas et al. (2017)"}
VERDICTS = {True: "Held", False: "Did not hold", None: "Cannot tell"}
