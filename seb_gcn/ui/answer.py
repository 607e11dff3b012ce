"""One text's answer: the topic, the probabilities and the shaded article."""

import json
from html import escape

import streamlit as st

from seb_gcn.explanation import Explanation
from seb_gcn.methods.listing import SEB_GCN
from seb_gcn.ui import session
from seb_gcn.ui.article import draw_article
from seb_gcn.ui.canvas import show_canvas
from seb_gcn.ui.charts import probability_chart
from seb_gcn.ui.launch import ASSETS
from seb_gcn.ui.wording import language, notice, say, topic_name


def open_text(text: str) -> None:
    """Make this the text that the Classify page holds."""
    st.session_state.draft = st.session_state.text = text


def show_input() -> None:
    state = st.session_state
    state.setdefault("draft", state.get("text", ""))
    with st.form("article", border=False):
        draft = st.text_area(
            say("Headline or article", "标题或正文"),
            key="draft",
            height=130,
            placeholder=say(
                "Paste a Chinese headline or a whole article", "粘贴新闻标题或整篇文章"
            ),
            label_visibility="collapsed",
        )
        with st.container(horizontal=True, vertical_alignment="center"):
            if st.form_submit_button(
                say("Classify", "分类"), type="primary", key="classify", width=110
            ):
                state.text = draft
            st.space("stretch")
            st.caption(say("Or try an invented example:", "或试试虚构的示例："), width="content")
            for example in json.loads((ASSETS / "examples.json").read_bytes())["examples"]:
                st.form_submit_button(
                    example[language()], on_click=open_text, args=[example["text"]]
                )


def explain_text(text: str) -> tuple[Explanation, Explanation]:
    """The answer at the sidebar's setting, and the full model's. A toggle does not parse again."""
    state, model = st.session_state, session.classifier()
    if state.get("read") != (session.model_name(), text):
        state.document = model.read(text)
        state.answers = {(): model.explain(state.document)}
        state.read = session.model_name(), text
        state.pop("picked", None)
    off = tuple(session.without())
    if off not in state.answers:
        state.answers[off] = model.explain(state.document, off)
    return state.answers[off], state.answers[()]


def show_verdict(answer: Explanation, full: Explanation) -> None:
    english = session.classifier().settings.english
    # Rounding must not claim a certainty that no model has.
    confidence = f"{min(answer.confidence, 0.999):.1%}"
    st.html(
        f'<div class="seb-verdict"><div><span class="seb-quiet">{say("Topic", "主题")}</span>'
        f'<b class="seb-topic">{escape(topic_name(answer.label, english))}</b></div>'
        f'<div><span class="seb-quiet">{say("Confidence", "置信度")}</span>'
        f"<b>{confidence}</b></div></div>"
    )
    if answer.doubt:
        notice(say("Needs review. ", "需要复核：") + say(*answer.doubt))
    moved = None if answer is full else full.probabilities
    st.altair_chart(probability_chart(answer.probabilities, moved, english), key="probabilities")
    if moved:
        name = topic_name(full.label, english)
        notice(
            say(
                f"The full model says {name}, {full.confidence:.1%}. Amber marks show its "
                "probabilities, and brackets the change in points.",
                f"完整模型判为{name}（{full.confidence:.1%}）。橙色刻线是它的概率，括号内为变化的百分点。",
            ),
            "info",
        )


def picked(answer: Explanation) -> tuple[int, int]:
    """The sentence and word under study: at first, the word with the most attention."""
    weights = {
        (number, index): sentence.attention * word.attention
        for number, sentence in enumerate(answer.sentences)
        for index, word in enumerate(sentence.words)
    }
    if st.session_state.get("picked") not in weights:
        st.session_state.picked = max(weights, key=weights.__getitem__)
    return st.session_state.picked


def show_article(answer: Explanation) -> None:
    def pick() -> None:
        st.session_state.picked = tuple(map(int, st.session_state.shaded.pick.split(",")))

    shaded = "attention" not in session.without() + session.lacking()
    if session.method() != SEB_GCN:
        title = say("Which words point to this topic", "哪些词指向这个主题")
        how = say(
            "This method has no attention. A word is darker the more it favours this topic when "
            "the model reads it alone.",
            "此方法没有注意力机制。模型单独读到某个词时越倾向于该主题，这个词的颜色就越深。",
        )
    else:
        title = say("What the model attended to", "模型关注了什么")
        how = say(
            "Darker words weighed more; each sentence's weight is on its left. "
            "Click a word to study it.",
            "颜色越深的词权重越高，左侧是句子的权重。点击任意词可查看详情。",
        )
    off = say("Attention is off, so plain means are taken.", "注意力已关闭，各词、各句取平均。")
    st.subheader(title, anchor=False)
    st.caption(how if shaded else off)
    show_canvas(draw_article(answer, shaded, picked(answer), say), "shaded", pick)
    if answer.unread:
        st.caption(
            say(
                "Of a long article, it reads the opening and sentences spread over the rest.",
                "对于长文，模型阅读开头以及均匀分布在全文的句子。",
            )
        )
