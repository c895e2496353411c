"""What did I load, and was it read correctly?"""

import streamlit as st

from metrics_core.errors import Question
from pages.ui import state, text
from pages.ui.data import loading, review, sources
from pages.ui.options import on_page

loading.run()
work, draft = state.current(), loading.pending()

with st.container():
    is_table = draft and draft.table and len(draft.table.columns) > 1
    if draft and (is_table or isinstance(draft.problem, Question)):
        review.unread(draft, draft.table)
    else:
        if draft:  # not a table at all, so there is nothing to correct
            text.notice(on_page(str(draft.problem)), "error")
            loading.begin(None)
        if work:
            review.loaded(work)
        else:
            text.answer(
                review.TITLE,
                "Drop in a file of actual outcomes and your model's predictions.",
                "You will see whether the model is any good, what today's threshold costs, and "
                "where to move it.",
            )
    if work or loading.pending():
        text.heading("Load something else")
sources.own_data()
sources.samples()
