from msa_core.projects import backlog, theming
from msa_core.projects.additions import add_export, read_posts
from msa_core.projects.choices import save_targets
from msa_core.projects.live import LiveProject
from msa_core.projects.opening import open_posts
from msa_core.projects.scoring import score_posts, score_project
from msa_core.projects.store import read_project
from msa_core.themes import rename
from tests.pages.analyst import study
from tests.projects.made import about, export, project_of


def test_while_an_export_is_being_read_themes_come_from_a_fair_sample_of_all_exports(home, starter):
    project, live = study(home), LiveProject()
    add_export(project, export(about("wifi", first=120)))
    score_project(project, starter)
    later = live.load_posts(project).query("addition == 2")
    theming.assign_themes(project, later.nsmallest(30, "text_key"))
    live.refresh(project, starter)
    read = live.analysis.posts.groupby("addition")["theme"].count()
    assert read[2] == 30 and 35 < read[1] < 85 and live.backlog.unassigned == 30
    backlog.finish(project, starter)
    live.refresh(project, starter)
    assert live.analysis.posts["theme"].notna().all() and not live.backlog


def test_the_last_scores_end_the_pause_between_redraws(home, starter, monkeypatch):
    monkeypatch.setattr("msa_core.projects.live._MIN_PAUSE_SECONDS", 3600)
    project, live = study(home), LiveProject()
    add_export(project, export(about("wifi", first=120)))
    live.refresh(project, starter)
    score_posts(project, starter, live.posts[:-5])
    assert not live.has_news(project)
    score_project(project, starter)
    assert live.has_news(project)
    live.refresh(project, starter, patient=True)
    assert len(live.analysis.posts) == len(live.posts)
    backlog.finish(project, starter)
    assert not live.has_news(project)


def test_two_sessions_edit_the_themes_in_turn_and_a_command_assigns_later_posts(home):
    one, other = study(home), read_project("study")
    first, second = (theme.id for theme in theming.stored_themes(one).themes[:2])
    theming.edit_themes(one, lambda themes: rename(themes, first, "One"), regroups=False)
    theming.edit_themes(other, lambda themes: rename(themes, second, "Other"), regroups=False)
    add_export(one, export(about("bags", "food", first=120)))
    themes = open_posts("study").analysis.posts["theme"]
    assert {"One", "Other"} <= set(themes) and themes[:120].tolist() == themes[120:].tolist()


def test_a_topic_that_is_a_common_word_is_not_taken_for_a_brand(starter):
    posts = about("bags", "food")
    project = project_of(posts.assign(brand=["luggage", "Oslo"] * 60), model=starter)
    save_targets(project, {}, {"luggage": ["suitcase"], "Oslo": ["オスロ"]})
    theming.find_themes(project, read_posts(project))
    brands = set(theming.stored_themes(project).sample.brands)
    assert "オスロ" in brands and not brands & {"luggage", "suitcase"}
