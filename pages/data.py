"""What did I load, and was it read correctly? Also the saved projects."""

import streamlit as st

from metrics_core.errors import Question
from metrics_core.store import Store, StoreError
from pages.ui.data import loading, projects, review, sources
from pages.ui.kit import text
from pages.ui.kit.options import on_page
from pages.ui.session import project, state

loading.run()
if st.session_state.pop("data-compare", False):
    st.switch_page("pages/compare.py")
work, attempt = state.current(), loading.pending()

with st.container():
    is_table = attempt and attempt.table and len(attempt.table.columns) > 1
    if attempt and (is_table or isinstance(attempt.problem, Question)):
        review.unread(attempt, attempt.table)
    else:
        if attempt and attempt.problem:  # not a table at all, so there is nothing to correct
            text.notice(on_page(attempt.problem.note), "error")
            loading.begin(None)
        if work:
            review.loaded(work)
        else:
            text.answer(
                "Threshold Desk",
                "Turn a model's predictions into a decision that everyone can agree on.",
                "Drop in a file of actual outcomes and predictions. You will see whether the model "
                "is any good, what today's threshold costs, and where to move it.",
            )

try:
    saved, trouble = Store().all_projects(), None
except StoreError as error:  # a file can be examined without the store
    saved, trouble = [], error.note
with st.container():
    if trouble:
        text.notice(trouble, "error", "The saved projects cannot be shown")
if work and not loading.pending():
    asked = st.query_params.get("step") == "projects"
    label = f"Saved projects ({len(saved)})" if work.project else "Save this as a project"
    with st.expander(
        label + (", or open one" if saved and not work.project else ""), asked, key="saved"
    ):
        text.say("A project keeps the columns, nouns and costs, and saves each change.", quiet=True)
        if work.project is None:
            project.save_form(work)
        projects.listing(saved)
    with st.expander("Load something else", key=f"load-{work.key}"):
        sources.own_data()
        sources.samples()
else:
    with st.container():
        if loading.pending():
            text.heading("Load something else")
    sources.own_data()
    with st.container():
        if saved:
            text.heading("Or open a saved project")
            projects.listing(saved)
    sources.samples()
