"""Label a file in the background, review the result and download it."""

import streamlit as st

from seb_gcn.ui.job_status import choose_job, show_job
from seb_gcn.ui.review import show_review
from seb_gcn.ui.session import enter_through_app
from seb_gcn.ui.summary import show_charts, show_download, show_totals
from seb_gcn.ui.upload import show_upload
from seb_gcn.ui.wording import say, showing_errors

enter_through_app()
st.title(say("Label a file", "批量标注文件"), anchor=False)
with showing_errors():
    show_upload()
if job := choose_job():
    show_job(job)
    if job.finished:
        summary, review = st.container(), st.container()
        with review:  # first, as it saves the corrections that the summary counts
            show_review(job)
        with summary:
            show_totals(job)
            show_download(job)
            show_charts(job)
