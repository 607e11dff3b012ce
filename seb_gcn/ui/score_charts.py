"""The charts of training and evaluation."""

from collections.abc import Mapping, Sequence

import altair as alt
import pandas as pd

from seb_gcn.ui.charts import AMBER, INK
from seb_gcn.ui.wording import say


def curve_charts(curve: Sequence[Mapping[str, float]]) -> tuple[alt.Chart, alt.Chart]:
    """Loss, and F1, against time."""
    names = {
        "loss": say("Training, with noise", "训练集（含噪声）"),
        "dev_loss": say("Dev", "验证集"),
    }
    frame = pd.DataFrame(curve)
    seconds = alt.X("seconds:Q", title=say("Seconds", "秒")).scale(zero=True)
    losses = frame.rename(columns=names).melt("seconds", list(names.values()))
    colours = alt.Scale(domain=list(names.values()), range=[AMBER, INK])
    return (
        alt.Chart(losses, height=260)
        .mark_line(point=True)
        .encode(
            x=seconds,
            y=alt.Y("value:Q", title=None),
            color=alt.Color("variable:N", scale=colours, title=None).legend(orient="top"),
        ),
        alt.Chart(frame, height=260)
        .mark_line(point=alt.OverlayMarkDef(color=INK), color=INK)
        .encode(x=seconds, y=alt.Y("dev_f1:Q", title=None).axis(format="%").scale(zero=False)),
    )


def reliability_chart(bins: Sequence[Mapping[str, float]]) -> alt.LayerChart:
    x = alt.X("confidence:Q", title=say("Confidence", "置信度")).scale(domain=(0, 1))
    y = alt.Y("accuracy:Q", title=say("Accuracy", "准确率")).scale(domain=(0, 1))
    ideal = alt.Chart(pd.DataFrame({"confidence": [0, 1], "accuracy": [0, 1]}))
    found = alt.Chart(pd.DataFrame(bins))
    size = alt.Size("rows:Q", legend=None).scale(range=(20, 500))
    shares = [alt.Tooltip(f"{name}:Q", format=".1%") for name in ("confidence", "accuracy")]
    layers = [
        ideal.mark_line(color=AMBER, strokeDash=(4, 4)),
        found.mark_line(color=INK),
        found.mark_circle(color=INK, opacity=1).encode(size=size, tooltip=[*shares, "rows:Q"]),
    ]
    chart = alt.LayerChart(layer=layers, height=360)
    return chart.encode(x=x.axis(format="%"), y=y.axis(format="%"))


def confusion_chart(confusion: Sequence[Sequence[int]], names: Sequence[str]) -> alt.LayerChart:
    """A click selects a cell, as `cell`, with its `truth` and `guess`."""
    cells = pd.DataFrame(
        {"truth": truth, "guess": guess, "rows": count, "share": count / sum(row)}
        for truth, row in enumerate(confusion)
        for guess, count in enumerate(row)
        if count
    )
    cells["theirs"], cells["ours"] = ([names[n] for n in cells[c]] for c in ("truth", "guess"))
    used = [names[number] for number in sorted({*cells.truth, *cells.guess})]
    cell = alt.selection_point(name="cell", fields=["truth", "guess"], toggle=False)
    titles = say("The file's label", "文件中的标签"), say("The model's", "模型的判断")
    base = alt.Chart(cells).encode(
        y=alt.Y("theirs:N", title=titles[0], sort=used).axis(labelOverlap=False, minExtent=40),
        x=alt.X("ours:N", title=titles[1], sort=used).axis(
            orient="top", labelOverlap=False, labelAngle=-40, minExtent=40
        ),
        tooltip=[
            alt.Tooltip("theirs:N", title=titles[0]),
            alt.Tooltip("ours:N", title=titles[1]),
            alt.Tooltip("rows:Q", title=say("Rows", "行数")),
        ],
    )
    shade = alt.Scale(type="sqrt", domain=(0, 1), range=["#eef4f5", INK], interpolate="rgb")
    boxes = base.mark_rect(cursor="pointer", stroke=AMBER).encode(
        color=alt.Color("share:Q", scale=shade, legend=None),
        strokeWidth=alt.when(cell, empty=False).then(alt.value(3)).otherwise(alt.value(0)),
    )
    ink = alt.when(alt.datum.share > 0.35).then(alt.value("white")).otherwise(alt.value("#1d2529"))
    numbers = base.mark_text(cursor="pointer", fontSize=11).encode(text="rows:Q", color=ink)
    return alt.LayerChart(layer=[boxes.add_params(cell), numbers], height=130 + 24 * len(used))
