"""The Altair charts."""

from collections.abc import Mapping, Sequence

import altair as alt
import pandas as pd

from seb_gcn.ui.wording import say, topic_name

INK, AMBER = "#0f5c73", "#e09a1f"
BINS = 20
HEIGHT = 360  # fixed, so that a correction never moves the table under the charts


def probability_chart(
    now: Mapping[str, float], full: Mapping[str, float] | None, english: Mapping[str, str]
) -> alt.LayerChart:
    """Every class's probability. Given the full model's, mark them and print each change."""
    frame = pd.DataFrame({"now": now, "full": full or now}).sort_values("now", ascending=False)
    frame["topic"] = [topic_name(label, english) for label in frame.index]
    frame["end"] = frame[["now", "full"]].max(axis=1)
    frame["text"] = [
        f"{p:.1%}" + (f" ({100 * (p - q):+.1f})" if abs(p - q) >= 0.0005 else "")
        for p, q in zip(frame.now, frame.full, strict=True)
    ]
    scale = alt.Scale(domain=(0, 1.36 if full else 1.16), nice=False)
    base = alt.Chart(frame.reset_index(drop=True), height=21 * len(frame)).encode(
        y=alt.Y("topic:N", sort=None, title=None, axis=_NAMES), tooltip=alt.value(None)
    )
    layers = [
        base.mark_bar(color=INK, cornerRadiusEnd=2).encode(
            x=alt.X("now:Q", scale=scale, axis=None)
        ),
        base.mark_text(align="left", dx=6, color="#475257").encode(x="end:Q", text="text:N"),
    ]
    if full:
        layers.append(base.mark_tick(color=AMBER, thickness=3, opacity=1).encode(x="full:Q"))
    return alt.LayerChart(layer=layers)


_NAMES = alt.Axis(
    labelOverlap=False, labelFlush=False, labelLimit=170, labelColor="#1d2529", minExtent=40
)


def topic_chart(counts: Sequence[tuple[str, int]], english: Mapping[str, str]) -> alt.LayerChart:
    named = [(topic_name(label, english), count) for label, count in counts]
    frame = pd.DataFrame(named, columns=["topic", "rows"]).sort_values("rows", ascending=False)
    scale = alt.Scale(domain=(0, 1.15 * max((count for _, count in counts), default=1)))
    base = alt.Chart(frame, height=HEIGHT).encode(
        y=alt.Y("topic:N", sort=None, title=None, axis=_NAMES),
        x=alt.X("rows:Q", axis=None, scale=scale),
    )
    numbers = base.mark_text(align="left", dx=5).encode(text=alt.Text("rows:Q", format=","))
    return alt.LayerChart(layer=[base.mark_bar(color=INK, cornerRadiusEnd=2, size=15), numbers])


def confidence_chart(counts: Sequence[tuple[int, bool, int]]) -> alt.Chart:
    kinds = [say("Accepted", "可直接采用"), say("Needs review", "需复核")]
    bins = [(at / BINS, (at + 1) / BINS, kinds[flagged], rows) for at, flagged, rows in counts]
    frame = pd.DataFrame(bins, columns=["start", "end", "kind", "rows"])
    colours = alt.Scale(domain=kinds, range=[INK, AMBER])
    return (
        alt.Chart(frame, height=HEIGHT)
        .mark_bar()
        .encode(
            x=alt.X("start:Q", bin="binned", title=None).scale(domain=(0, 1)).axis(format="%"),
            x2="end:Q",
            y=alt.Y("rows:Q", stack=True, title=say("Rows", "行数")).axis(tickMinStep=1),
            color=alt.Color("kind:N", scale=colours, title=None).legend(orient="top"),
        )
    )


def timeline_chart(counts: Sequence[tuple[str, str, int]], english: Mapping[str, str]) -> alt.Chart:
    """Topics by day, month or year: the finest of them that fits in 90 bars."""
    frame = pd.DataFrame(counts, columns=["day", "topic", "rows"])
    days = pd.to_datetime(frame.day)
    span = (days.max() - days.min()).days
    unit = "D" if span < 90 else "M" if span < 90 * 30 else "Y"
    periods = pd.period_range(days.min(), days.max(), freq=unit).astype(str).tolist()
    frame["period"] = days.dt.to_period(unit).astype(str)
    frame["topic"] = [topic_name(label, english) for label in frame.topic]
    return (
        alt.Chart(frame.groupby(["period", "topic"], as_index=False).rows.sum(), height=300)
        .mark_bar()
        .encode(
            x=alt.X("period:O", title=None)
            .scale(domain=periods)
            .axis(labelAngle=0, labelOverlap=True),
            y=alt.Y("rows:Q", title=say("Rows", "行数")).axis(tickMinStep=1),
            color=alt.Color("topic:N", title=None).scale(scheme="tableau20").legend(columns=2),
            tooltip=["period:O", "topic:N", "rows:Q"],
        )
    )
