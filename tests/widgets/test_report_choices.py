"""The Report page's choices go with the project."""

import io

from streamlit.testing.v1 import AppTest

from seedtopics.workspace.projects import remember
from seedtopics.workspace.store.archives import read_archive, write_archive
from seedtopics.workspace.store.database import Workspace

SCRIPT = """
from seedtopics.rows.filters import Filters
from seedtopics.widgets.common.projects import latest_result
from seedtopics.widgets.report.reporting import choose_report
choose_report(latest_result("")[0], Filters())
"""


def test_compare_by_and_the_period_survive_an_export(tagged_sample, tmp_path, monkeypatch):
    monkeypatch.setenv("SEEDTOPICS_HOME", str(tmp_path / "home"))
    workspace = Workspace(tmp_path / "home")

    def controls(project):
        remember(workspace, project.id, sentiment_texts=0)
        app = AppTest.from_string(SCRIPT, default_timeout=120)
        app.session_state["project_id"] = project.id
        app.run()
        return app.multiselect[0], app.selectbox[0]

    compare_by, period = controls(tagged_sample)
    assert (compare_by.value, period.value != "month") == (["site"], True)
    compare_by.set_value([]).run().selectbox[0].set_value("month").run()
    write_archive(workspace, tagged_sample.id, archive := io.BytesIO())
    assert [each.value for each in controls(read_archive(workspace, archive, "copy.zip"))] == [[], "month"]
