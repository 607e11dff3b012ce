"""The sidebar: language, model, device and the parts' switches."""

import streamlit as st

from seb_gcn.catalogue import DEFAULT_MODEL, bundled_models
from seb_gcn.errors import Message
from seb_gcn.methods.listing import METHODS, SEB_GCN
from seb_gcn.parts import INPUTS, PARTS, VARIANTS
from seb_gcn.training.evaluation import wilson_interval
from seb_gcn.ui import session
from seb_gcn.ui.wording import LANGUAGES, language, say, showing_errors

PART_NAMES = {
    "cooccurrence": Message("Co-occurrence graph", "共现图"),
    "syntax": Message("Syntactic graph", "句法依存图"),
    "semantics": Message("Semantic graph", "语义依存图"),
    "encoder": Message("Encoder", "编码器"),
    "bigru": Message("BiGRU", "双层 BiGRU"),
    "attention": Message("Attention", "注意力"),
    "residual": Message("Residual", "残差连接"),
}


def show_sidebar() -> None:
    state = st.session_state
    # A value that is set only once never reaches the browser if a click cuts that run short.
    state.language = language()
    session.keep_in_address("lang", state.language)
    st.segmented_control(
        "语言 / Language",
        LANGUAGES,
        format_func=LANGUAGES.__getitem__,
        key="language",
        required=True,
        label_visibility="collapsed",
        width="stretch",
    )
    _choose_model()
    about = st.container()
    if session.method() == SEB_GCN:
        readable = _choose_parts()
    else:
        title, readable = METHODS[session.method()].title, False
        st.caption(say(f"{title} has no parts to switch off.", f"{title} 没有可关闭的部件。"))

    with showing_errors():
        with about, st.spinner(say("Loading the model…", "正在加载模型……")):
            model = session.classifier()
        with about:
            device = str(model.device).upper()
            st.caption(
                say(f"Running on **{device}**", f"运行设备：**{device}**"),
                help=model.settings.built_from.get(language()),
            )
        if readable:
            _show_accuracy()


def _choose_parts() -> bool:
    """Return whether any input is on."""
    state, lacking = st.session_state, session.lacking()
    on = {part for part in PARTS if state.get(f"part_{part}", True)} - set(lacking)
    state.variant = next((name for name, parts in VARIANTS.items() if parts == on), None)
    st.pills(
        say("The paper's variants", "论文中的变体"), VARIANTS, key="variant", on_change=_set_variant
    )
    with st.container(gap="xxsmall"):
        for part in PARTS:
            name, idle = say(*PART_NAMES[part]), part == "residual" and "bigru" not in on
            if part in lacking:
                why = say("This model was trained without it.", "此模型训练时未使用该部件。")
                st.toggle(name, key=f"lacks_{part}", disabled=True, help=why)
            else:
                st.toggle(name, True, key=f"part_{part}", disabled=idle)
    return not on.isdisjoint(INPUTS)


def _choose_model() -> None:
    state, trainings = st.session_state, session.workspace().trainings()
    names = {name: name for name in bundled_models()}
    names |= {folder: job.name for folder, job in trainings.items() if job.finished}
    wanted = state.get("model") or st.query_params.get("model")
    state.model, state.offered_models = wanted if wanted in names else DEFAULT_MODEL, set(names)
    if state.model != DEFAULT_MODEL or "model" in st.query_params:
        session.keep_in_address("model", state.model)
    st.selectbox(say("Model", "模型"), names, format_func=names.__getitem__, key="model")


def _set_variant() -> None:
    if st.session_state.variant:
        for part in PARTS:
            st.session_state[f"part_{part}"] = part in VARIANTS[st.session_state.variant]


def _show_accuracy() -> None:
    model = session.classifier()
    accuracy, full = model.accuracy(session.without()), model.accuracy()
    if accuracy is None or full is None:
        return
    rows, change = model.metrics["settings"]["rows"], 100 * (accuracy - full)
    low, high = wilson_interval(accuracy, rows)
    kind = ("test", "测试") if model.metrics["settings"]["split"] == "test" else ("dev", "验证")
    moved = say(f"{change:+.1f} against the full model", f"{change:+.1f}（相对完整模型）")
    st.metric(
        say("Accuracy at this setting", "此设置下的实测准确率"),
        f"{accuracy:.1%}",
        moved if session.without() else None,
        help=say(
            f"Measured on {rows:,} {kind[0]} texts; its 95% interval is {low:.0%} to {high:.0%}. "
            "It is this one model with parts switched off, not a variant retrained from scratch.",
            f"在 {rows:,} 条{kind[1]}文本上测得，95% 置信区间为 {low:.0%} 至 {high:.0%}。"
            "这是同一模型关闭部件后的结果，不是从头训练的变体。",
        ),
        border=True,
    )
