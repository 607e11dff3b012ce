"""The Train page's form: check the rows, choose the starting weights, and start."""

import math
from pathlib import Path
from tempfile import TemporaryDirectory

import pandas as pd
import streamlit as st

from seb_gcn.devices import choose_device
from seb_gcn.methods.listing import METHODS, SEB_GCN, read_settings
from seb_gcn.parts import PARTS
from seb_gcn.tables.labelled import read_text
from seb_gcn.training.data import Data, prepare
from seb_gcn.training.options import COMPACT, PRESETS, Options
from seb_gcn.training.plan import expected_seconds
from seb_gcn.ui import charts, session
from seb_gcn.ui.held import empty_uploads, remember, safe_name, upload_key
from seb_gcn.ui.labelled import choose_labelled, from_file
from seb_gcn.ui.sidebar import PART_NAMES
from seb_gcn.ui.wording import say

CHARTED = 20  # classes; more are listed


def show_new_model() -> None:
    given = choose_labelled("train", with_jobs=True)
    if given is None:
        return
    checked, device = st.container(), choose_device(session.device_name())
    method = st.selectbox(
        say("Method", "方法"), METHODS, format_func=lambda name: METHODS[name].title, key="method"
    )
    METHODS[method].require()
    pretrained = METHODS[method].encoder or METHODS[method].parser
    preset = _choose_preset(on_gpu=device.type == "cuda") if pretrained else COMPACT
    with st.expander(say("More settings", "更多设置")):
        dev = from_file("dev", say("Your own dev file (optional)", "自备的验证文件（可选）"))
        options = _choose_options(method, *PRESETS[preset])
    with checked:
        data = remember(
            "checked",
            (given.identity, dev and dev.identity, options.seed),
            lambda: prepare(given.rows, dev.rows if dev else None, options.seed),
        )
        show_data(data)
    minutes = math.ceil(expected_seconds(data, [options], device) / 60)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        name = st.text_input(say("The model's name", "模型名称"), given.name[:60], max_chars=60)
        start = say(f"Train: about {minutes:,} min", f"开始训练（约 {minutes:,} 分钟）")
        started = st.button(start, type="primary", key="train")
    if started:
        job = session.workspace().add_training(name, data, options)
        st.session_state.shown_models = job.folder.name
        empty_uploads()
        st.session_state.pop("source_train")
        st.rerun()


def show_data(data: Data) -> None:
    counts, findings = st.columns([3, 2], border=True)
    counts.markdown(say("**Training rows by class**", "**各类别的训练行数**"))
    if len(data.counts) <= CHARTED:
        chart = charts.topic_chart(list(data.counts.items()), {})
        counts.altair_chart(chart.properties(height=30 + 22 * len(data.counts)))
    else:
        columns = [say("Class", "类别"), say("Rows", "行数")]
        table = pd.DataFrame(data.counts.items(), columns=columns)
        counts.dataframe(table, height=250, hide_index=True)
    train, dev, classes = len(data.train), len(data.dev), len(data.counts)
    findings.markdown(
        say(
            f"**{train:,} training rows** and **{dev:,} dev rows**, in **{classes:,} classes**",
            f"**{train:,} 行**用于训练，**{dev:,} 行**用于验证，共 **{classes:,} 类**",
        )
        + "".join(f"\n- {say(*finding)}" for finding in data.findings)
    )


def _choose_preset(on_gpu: bool) -> str:
    best = "paper" if on_gpu else COMPACT
    here = say(" (recommended on this machine)", "（本机推荐）")
    return st.radio(
        say("Start from", "初始权重"),
        PRESETS,
        format_func=lambda preset: f"**{preset}**" + here * (preset == best),
        captions=[
            say(
                "Our small encoder and parser. Offline, and quick on a CPU.",
                "本项目的小型编码器与分析器。可离线使用，CPU 上也很快。",
            ),
            say(
                "ERNIE 3.0 and official LTP, from Hugging Face. For a GPU.",
                "从 Hugging Face 下载 ERNIE 3.0 与官方 LTP。适合 GPU。",
            ),
        ],
        horizontal=True,
        key="preset",
    )


def _choose_options(method: str, encoder: str, parser: str) -> Options:
    dictionary = ""
    if upload := st.file_uploader(
        say("A jieba user dictionary, a word on each line", "jieba 用户词典（每行一个词）"),
        type="txt",
        key=upload_key("dictionary"),
    ):
        with TemporaryDirectory(prefix="seb-gcn-") as folder:
            path = Path(folder) / safe_name(upload.name)
            path.write_bytes(upload.getbuffer())
            dictionary = read_text(path)
    for_parts, for_epochs, for_seed = st.columns([3, 1, 1])
    names = {part: say(*PART_NAMES[part]) for part in PARTS}
    without = for_parts.multiselect(
        say("Train without", "训练时去掉的部件"),
        names,
        format_func=names.__getitem__,
        placeholder=say("Keep every part", "保留全部部件"),
        key=f"train_without_{method}",
        disabled=method != SEB_GCN,
    )
    epochs = for_epochs.number_input(
        say("Epochs", "轮数"), 1, 1000, None, placeholder=say("Automatic", "自动"), key="epochs"
    )
    seed = for_seed.number_input(say("Seed", "随机种子"), 0, 2**31 - 1, key="seed")
    usual = ", ".join(f"{k}={str(value).lower()}" for k, value in METHODS[method].defaults.items())
    typed = st.text_input(
        say("The method's settings (0: automatic)", "方法的参数（0 表示自动）"),
        usual,
        key=f"settings_{method}",
    )
    settings = read_settings(filter(str.strip, typed.replace("，", ",").split(",")))
    if session.is_owner():  # a visitor may not point at the server's folders
        where = say(" (a hub name or a folder)", "（Hugging Face 名称或本地文件夹）")
        if METHODS[method].encoder:
            encoder = st.text_input(say("Encoder", "编码器") + where, encoder).strip() or encoder
        if METHODS[method].parser:
            parser = st.text_input(say("Parser", "分析器") + where, parser).strip() or parser
    return Options(
        encoder, parser, sorted(without), dictionary, seed, epochs, None, method, settings
    )
