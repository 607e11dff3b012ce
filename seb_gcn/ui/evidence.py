"""A sentence's two parses, and a word's neighbours in the corpus graphs."""

from collections.abc import Sequence
from html import escape

import streamlit as st

from seb_gcn.explanation import Arc, Explanation
from seb_gcn.ui import session
from seb_gcn.ui.answer import picked
from seb_gcn.ui.arcs import draw_arcs
from seb_gcn.ui.canvas import show_canvas
from seb_gcn.ui.relations import meaning
from seb_gcn.ui.sidebar import PART_NAMES
from seb_gcn.ui.wording import language, say


def show_parses(answer: Explanation) -> None:
    state = st.session_state
    if not answer.sentences[0].syntax:
        return
    st.subheader(say("How the sentence is built", "句子的结构"), anchor=False)
    state.sentence = picked(answer)[0]
    texts = [answer.text[each.start : each.end] for each in answer.sentences]
    st.selectbox(
        say("Sentence", "句子"),
        range(len(texts)),
        format_func=lambda number: f"{number + 1}. {texts[number]}",
        key="sentence",
        on_change=lambda: state.update(picked=(state.sentence, 0)),
    )
    sentence = answer.sentences[state.sentence]
    words = [word.text for word in sentence.words]
    for part, arcs in (("syntax", sentence.syntax), ("semantics", sentence.semantics)):
        with st.container(border=True):
            _heading(part)
            drawing = f'<div class="seb-scroll">{draw_arcs(words, arcs, language())}</div>'
            show_canvas(drawing + _legend(arcs), f"parse_{part}")
    st.caption(
        say(
            "Arrows run from a head to its dependent. Scroll sideways in a long sentence. "
            "These are the parses that the model was given, mistakes included.",
            "箭头由中心词指向依存词，长句可左右滚动。这里显示的正是模型得到的分析结果，其中可能有错。",
        )
    )


def show_neighbours(answer: Explanation) -> None:
    state = st.session_state
    number, state.word = picked(answer)
    words = [word.text for word in answer.sentences[number].words]
    graphs = session.classifier().neighbours(words[state.word])
    if not graphs:
        return
    st.subheader(say("The word in the training corpus", "词在训练语料中的邻居"), anchor=False)
    st.selectbox(
        say("Word", "词"),
        range(len(words)),
        format_func=lambda index: f"{index + 1}. {words[index]}",
        key="word",
        on_change=lambda: state.update(picked=(number, state.word)),
        width=320,
    )
    columns = st.columns(len(graphs), border=True)
    for column, (graph, near) in zip(columns, graphs.items(), strict=True):
        with column:
            _heading(graph)
            if near:
                st.html("".join(_bar(word, strength / near[0][1]) for word, strength in near))
            else:
                st.caption(
                    say(
                        "No neighbours: it is rare or unseen in training, or not a word.",
                        "没有邻居：它在训练语料中罕见、未出现，或不是词。",
                    )
                )


def _heading(part: str) -> None:
    off = say(" :gray-badge[off: not used]", " :gray-badge[已关闭，未使用]")
    st.markdown(f"**{say(*PART_NAMES[part])}**" + off * (part in session.without()))


def _legend(arcs: Sequence[Arc]) -> str:
    names = sorted({relation for *_, relation in arcs}, key=str.lower)
    entries = (f"<span><b>{escape(name)}</b>{escape(say(*meaning(name)))}</span>" for name in names)
    return f'<div class="seb-legend seb-quiet">{"".join(entries)}</div>'


def _bar(word: str, share: float) -> str:
    return f'<div class="seb-neighbour" style="--share:{share:.0%}">{escape(word)}</div>'
