import copy
import pickle

import pytest

from msa_core.data import AmbiguityError
from msa_core.errors import Message, MsaError
from msa_core.ui.common.messages import literal


def test_a_command_shows_the_flag_and_a_page_does_not():
    error = MsaError("No labels", "Name their column.", flag="--label-column")
    assert str(error) == "No labels Name their column (--label-column)."
    assert (error.cause, error.remedy, error.flag) == ("No labels", "Name their column.", "--label-column")
    assert literal(error) == r"No labels Name their column\."
    assert literal(error.message.prefixed("File ")) == r"File No labels Name their column\."


def test_one_text_is_kept_as_it_is():
    error = MsaError("The post says (--wow). Fix it.")
    assert str(error) == error.args[0] == error.message.without_flag == "The post says (--wow). Fix it."


@pytest.mark.parametrize("clone", [copy.deepcopy, lambda value: pickle.loads(pickle.dumps(value))])
def test_the_parts_survive_another_process(clone):
    asked = AmbiguityError("Which?", "Say.", "date_order", ["dmy"], flag="--date-order")
    for value in (asked, MsaError("Bad.", "Fix.", flag="--x"), MsaError("Bad."), Message("A.", "B.", "--c")):
        again = clone(value)
        assert (type(again), str(again), vars(again)) == (type(value), str(value), vars(value))
        assert Message.of(again).flag == value.flag
