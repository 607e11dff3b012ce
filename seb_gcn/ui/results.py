"""Draw a comparison's results, ours or the visitor's."""

import json
from collections.abc import Mapping, Sequence
from typing import Any

import altair as alt
import pandas as pd
import streamlit as st

from seb_gcn.training.contest import COLUMNS
from seb_gcn.ui.charts import AMBER, INK
from seb_gcn.ui.launch import ASSETS
from seb_gcn.ui.wording import notice, say

FIRST_EXPERIMENT = "all-thucnews-l"
FIRST_CURVES = ("TextGCN", "ERNIE-GCN", "TensorGCN", "SEB-GCN")  # the paper's figure


def show_our_results() -> None:
    paths = sorted(ASSETS.glob("results/*.json"))
    experiments = {path.stem: json.loads(path.read_bytes()) for path in paths}
    titles = {key: say(each["name"], each["chinese"]) for key, each in experiments.items()}
    chosen = st.selectbox(
        say("Experiment", "实验"),
        titles,
        list(titles).index(FIRST_EXPERIMENT),
        format_func=titles.__getitem__,
        key="experiment",
    )
    show_results(experiments[chosen], chosen)
    st.caption(
        say(
            "Where a method has an encoder or a parser, it is our compact one, not ERNIE or LTP's "
            "own. Chinese corpora are capped at 20,000 training rows.",
            "各方法所用的编码器和分析器均为本项目的轻量版本，并非 ERNIE 或 LTP 的官方权重。"
            "中文语料最多使用 20,000 行训练数据。",
        )
    )


def show_results(results: Mapping[str, Any], key: str) -> None:
    methods, split = results["methods"], results["split"]
    if not methods:
        return
    facts = say(
        "{classes:,} classes; {train:,} training, {dev:,} dev and {test:,} test rows.",
        "{classes:,} 个类别；训练 {train:,} 行，验证 {dev:,} 行，测试 {test:,} 行。",
    ).format(**split)
    facts += say(" Each method was trained afresh on them.", "各方法均在这些数据上重新训练。")
    devices = sorted({run["device"] for each in methods for run in each["runs"]})
    facts += say(" Timed on: ", "计时设备：") + ", ".join(devices)
    st.caption(facts)
    if results["transductive"]:
        notice(
            say(
                "Transductive: the graph methods saw the test texts, though not their labels.",
                "直推式设置：图方法在训练时见过测试文本，但没有见过其标签。",
            ),
            "info",
        )
    frame = pd.DataFrame(methods, columns=COLUMNS)
    _show_table(frame)
    left, right = st.columns(2, border=True)
    left.markdown(
        say("**Test accuracy**, with its 95% interval", "**测试准确率**及其 95% 置信区间")
    )
    left.altair_chart(_accuracy_chart(frame))
    right.markdown(
        say("**Dev macro F1** against training time", "验证集**宏平均 F1** 随训练时间的变化")
    )
    names = list(frame.name)
    usual = [name for name in names if name in FIRST_CURVES]
    shown = right.multiselect(
        say("Curves", "曲线"),
        names,
        usual if len(usual) == len(FIRST_CURVES) else names[:6],
        key=f"curves_{key}_{len(names)}",
        label_visibility="collapsed",
    )
    right.altair_chart(_curve_chart([each for each in methods if each["name"] in shown]))


def _show_table(frame: pd.DataFrame) -> None:
    shares = {
        "accuracy": say("Accuracy", "准确率"),
        "accuracy_sd": say("± over seeds", "种子间标准差"),
        "macro_precision": say("Precision", "精确率"),
        "macro_recall": say("Recall", "召回率"),
        "macro_f1": say("Macro F1", "宏平均 F1"),
    }
    if frame.accuracy_sd.isna().all():
        del shares["accuracy_sd"]
    number = st.column_config.NumberColumn
    columns = {
        "name": st.column_config.TextColumn(say("Method", "方法")),
        **{name: number(title, format="%.2f") for name, title in shares.items()},
        "seeds": number(say("Seeds", "种子数")),
        "seconds_to_converge": number(say("Seconds to converge", "收敛耗时（秒）"), format="%.0f"),
        "texts_a_second": number(say("Texts a second", "每秒标注条数"), format="%,.0f"),
        "megabytes": number(say("Size, MB", "大小（MB）"), format="%.1f"),
    }
    shown = frame.assign(**{name: 100 * frame[name].astype(float) for name in shares})
    st.dataframe(shown[list(columns)], hide_index=True, column_config=columns, height="content")


def _accuracy_chart(frame: pd.DataFrame) -> alt.LayerChart:
    names = alt.Y("name:N", title=None, sort=list(frame.sort_values("accuracy").name[::-1]))
    base = alt.Chart(frame, height=max(400, 28 * len(frame))).encode(
        y=names.axis(labelLimit=220, labelOverlap=False, labelColor="#1d2529"),
        tooltip=["name:N", alt.Tooltip("accuracy:Q", format=".2%")],
    )
    low = alt.X("accuracy_low:Q", title=None).scale(zero=False).axis(format="%")
    layers = [
        base.mark_rule(color=AMBER, strokeWidth=3).encode(x=low, x2="accuracy_high:Q"),
        base.mark_circle(color=INK, size=90, opacity=1).encode(x="accuracy:Q"),
    ]
    return alt.LayerChart(layer=layers)


def _curve_chart(methods: Sequence[Mapping[str, Any]]) -> alt.Chart:
    """Each method's first seed."""
    points = [(each["name"], *point) for each in methods for point in each["runs"][0]["curve"]]
    return (
        alt.Chart(pd.DataFrame(points, columns=["name", "seconds", "f1"]), height=400)
        .mark_line(point=True)
        .encode(
            x=alt.X("seconds:Q", title=say("Seconds, parsing aside", "秒（不含句法与语义分析）")),
            y=alt.Y("f1:Q", title=None).scale(zero=False).axis(format="%"),
            color=alt.Color("name:N", title=None)
            .scale(scheme="tableau10")
            .legend(orient="top", columns=3),
            tooltip=["name:N", "seconds:Q", alt.Tooltip("f1:Q", format=".2%")],
        )
    )
