"""What did I load, and was it read correctly?"""

import streamlit as st

from metrics_core.errors import Question
from pages.ui import data_loading, data_review, data_sources, state, text
from pages.ui.data_wording import on_page

data_loading.run()
work, draft = state.current(), data_loading.pending()

with st.container():
    if draft and (draft.table or isinstance(draft.problem, Question)):
        data_review.unread(draft, draft.table)
    else:
        if draft:  # not a table at all, so there is nothing to correct
            text.notice(on_page(str(draft.problem)), "error")
            data_loading.begin(None)
        if work:
            data_review.loaded(work)
        else:
            text.answer(
                data_review.TITLE,
                "Drop in a file of actual outcomes and your model's predictions.",
                "You will see whether the model is any good, what today's threshold costs, and "
                "where to move it.",
            )
    if work or data_loading.pending():
        text.heading("Load something else")
data_sources.own_data()
data_sources.samples()
