"""Acting on a page, and reading it, as a user would."""

from msa_core.paths import APP_ROOT


def labelled(widgets, label):
    return next(each for each in widgets if each.label == label)


def press(app, label):
    labelled(app.button, label).click().run()
    assert not app.exception
    return app


def upload(app, label, name, content):
    labelled(app.file_uploader, label).set_value((name, content, "application/octet-stream")).run()
    assert not app.exception
    return app


def words(block):
    kinds = ("info", "warning", "error", "success", "caption", "markdown")
    said = " ".join(each.value for kind in kinds for each in block.get(kind))
    return said.replace("\\", "").replace("\u2060", "")


def visit(app, *names):
    """Go to each of these pages in turn."""
    for name in names:
        app.switch_page(str(APP_ROOT / "pages" / f"{name}.py")).run()
        assert not app.exception
    return app


def open_tab(app, title):
    """Click a tab, which AppTest cannot do itself."""
    for state in app.session_state["browser-tab"].states.values():
        if hasattr(state, "tab") and state.key("tab") in app.session_state:
            state.tab = title
    assert not app.run().exception
    return app
