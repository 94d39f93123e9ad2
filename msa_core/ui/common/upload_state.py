"""An uploaded file with the user's choices about it."""

import uuid
from dataclasses import dataclass, field, replace
from typing import Any

from msa_core.data import AmbiguityError, NamedBytes, PostTable, ReadOptions, read_posts
from msa_core.data.formats.workbook import sheet_names
from msa_core.data.table import open_table
from msa_core.errors import MsaError
from msa_core.ui.common.state import State


@dataclass
class Upload(State):
    """An uploaded file and the choices made about it.

    ``table`` stays the same object until a choice changes, so that pages can key their work on it.
    ``unconfirmed`` holds the meanings chosen since the labels were last confirmed, by role and value.
    """

    file: NamedBytes = field(default_factory=lambda: NamedBytes("", b""))
    options: ReadOptions = field(default_factory=ReadOptions)
    table: PostTable | None = None
    problem: MsaError | None = None
    names: list[str] = field(default_factory=list)
    roles: dict[str, str] = field(default_factory=dict)
    sheets: list[str] = field(default_factory=list)
    confirmed: bool = False
    unconfirmed: dict[tuple[str, str], str] = field(default_factory=dict)
    token: str = field(default_factory=lambda: uuid.uuid4().hex)

    @property
    def is_read(self) -> bool:
        """Return whether the file has been read, well or not, with the present choices."""
        return self.table is not None or self.problem is not None

    def choose(self, **choices: Any) -> None:
        """Change some of the reading options, and drop those that depended on them."""
        if "sheet" in choices or "encoding" in choices:
            self.options = ReadOptions(sheet=self.options.sheet, encoding=self.options.encoding)
        if choices.keys() & {"sheet", "encoding", "label_column", "rating_column"}:
            self.options = replace(self.options, label_map=None, rating_map=None)
            self.reset("confirmed", "unconfirmed")
        if "time_column" in choices:
            self.options = replace(self.options, date_order=None)
        self.options = replace(self.options, **choices)
        self.table, self.problem, self.token = None, None, uuid.uuid4().hex

    def read(self) -> None:
        """Read the file. If that fails, still learn its columns, so that the user can choose others."""
        self.sheets = sheet_names(self.file.data)
        try:
            self.table = read_posts(self.file, self.options)
            self.names, self.roles = list(self.table.original.columns), self.table.columns
        except MsaError as error:
            self.problem, self.names, self.roles = error.with_traceback(None), [], {}
            if not (isinstance(error, AmbiguityError) and error.option == "text_column"):
                self._peek()

    def _peek(self) -> None:
        try:
            with open_table(self.file, self.options) as table:
                self.names, self.roles = table.names, table.roles
        except MsaError:
            return
