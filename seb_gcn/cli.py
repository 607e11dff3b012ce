"""The `seb-gcn` command. Each subcommand imports only what it needs, so `--help` is instant."""

import argparse
import atexit
import gc
import json
import os
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import seb_gcn
from seb_gcn.catalogue import DEFAULT_MODEL
from seb_gcn.errors import SebGcnError, explain_failure
from seb_gcn.limits import MAX_UNPACKED_MB
from seb_gcn.methods.listing import METHODS, SEB_GCN, read_settings
from seb_gcn.parts import PARTS, VARIANTS, parts_on
from seb_gcn.training.options import COMPACT, PRESETS


def main(arguments: Sequence[str] | None = None) -> int:
    options = _parser().parse_args(arguments)
    if arguments is None:
        _spare_the_collector()
    try:
        options.run(options)
    except (SebGcnError, OSError) as error:
        print(f"seb-gcn: {explain_failure(error).en}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        print("seb-gcn: stopped.", file=sys.stderr)
        return 130
    return 0


def _spare_the_collector() -> None:
    """torch and transformers make a million lasting objects. Searching those for garbage, while
    they load and again at exit, would add a second and a half to every command."""
    gc.set_threshold(200_000)
    atexit.register(gc.freeze)
    # We compile nothing, and torch's compiler would list its frozen objects as leaks at exit.
    sys.modules.setdefault("triton", None)  # type: ignore[arg-type]


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="seb-gcn", description="Classify Chinese news.")
    parser.add_argument("--version", action="version", version=seb_gcn.__version__)
    commands = parser.add_subparsers(required=True, metavar="COMMAND")

    app = commands.add_parser("app", help="open the app in a browser")
    app.add_argument("--port", type=_count, help="default: 8501, or the next one free")
    app.add_argument("--host", default="127.0.0.1", help="default: 127.0.0.1, this machine only")
    app.set_defaults(run=_app)

    classify = commands.add_parser("classify", help="classify one text")
    classify.add_argument("text", metavar="TEXT", help="a headline or article; - reads UTF-8 input")
    classify.add_argument("--json", action="store_true", help="with words, parses and attention")
    classify.set_defaults(run=_classify)

    label = commands.add_parser("label", help="label every row of a file; run again to resume")
    add = label.add_argument
    add("input", type=Path, metavar="INPUT", help="csv, tsv, txt, jsonl, xlsx, xls or parquet")
    add("-o", "--output", type=Path, required=True, help="xlsx, csv, jsonl or parquet")
    add("--max-unpacked", type=_count, default=MAX_UNPACKED_MB, metavar="MB", help="%(default)s")
    add("--ray", metavar="ADDRESS", help="run on this Ray cluster")
    label.set_defaults(run=_label)

    train = commands.add_parser("train", help="train on your own labels; run again to resume")
    add = train.add_argument
    add("input", type=Path, metavar="INPUT", help=_LABELLED)
    add("-o", "--output", type=Path, required=True, metavar="FOLDER", help="for the model")
    add("--method", choices=METHODS, default=SEB_GCN, metavar="NAME", help=", ".join(METHODS))
    add("--transductive", type=Path, metavar="FILE", help="unlabelled texts for a method's graph")
    add("--seed", type=_count, default=0, metavar="N", help="%(default)s")
    add("--learning-rate", type=float, metavar="R", help="the encoder's; default: by its size")
    add("--overwrite", action="store_true", help="replace the model in FOLDER on success")
    train.set_defaults(run=_train)

    evaluate = commands.add_parser("evaluate", help="score a model on a labelled file")
    evaluate.add_argument("input", type=Path, metavar="INPUT", help=_LABELLED)
    evaluate.add_argument("--json", action="store_true", help="with the whole confusion matrix")
    evaluate.set_defaults(run=_evaluate)

    compare = commands.add_parser("compare", help="compare methods; run again to resume")
    add = compare.add_argument
    add("input", type=Path, metavar="TRAIN", help=_LABELLED)
    add("test", type=Path, metavar="TEST", help="the same, to score on")
    add("-o", "--output", type=Path, required=True, metavar="FOLDER", help="for the results")
    add("--method", action="append", default=[], dest="methods", metavar="NAME", help=_ENTRANTS)
    add("--seeds", type=_count, default=1, metavar="N", help="runs of each; %(default)s")
    add("--transductive", action="store_true", help="let the test texts join the methods' graphs")
    compare.set_defaults(run=_compare)

    for command in (train, compare):
        add = command.add_argument
        add("--dev", type=Path, metavar="FILE", help="default: a tenth of the rows, at most 2,000")
        add(
            "--preset", choices=PRESETS, default=COMPACT, help="compact is offline; on a GPU, paper"
        )
        add("--encoder", metavar="E", help="a hub name or a folder, in place of the preset's")
        add("--parser", metavar="P", help="the same, in LTP's layout")
        add("--dictionary", type=Path, metavar="FILE", help="a jieba user dictionary")
        add("--max-rows", type=_count, metavar="N", help="train on a stratified sample")
        add("--epochs", type=_count, metavar="N", help="default: by the method and the rows")
        add("--set", action="append", default=[], metavar="NAME=VALUE", help="a method's setting")
    for command in (label, train, evaluate, compare):
        add = command.add_argument
        add("--text-column", action="append", default=[], metavar="C", help="repeat for several")
        if command is not label:
            add("--label-column", metavar="C", help="default: found by its name")
        add("--sheet", metavar="NAME", help="which sheet of a workbook")
        add("--header-row", type=_count, metavar="N", help="the row of names; 0 if there is none")
    for command in (classify, label, train, evaluate):
        add = command.add_argument
        if command is not train:
            add("--model", default=DEFAULT_MODEL, metavar="M", help="news, thucnews or a folder")
        add("--without", action="append", default=[], choices=PARTS, metavar="PART", help=_OFF)
    for command in (app, classify, label, train, evaluate, compare):
        command.add_argument("--device", help="cpu, cuda or cuda:N (default: cuda if present)")
    return parser


_LABELLED = "a file with a column of labels, or a folder with a folder for each class"
_ENTRANTS = (
    f"a method ({', '.join(METHODS)}) or a variant ({', '.join(VARIANTS)}), with any settings as "
    "in fasttext:quantise=true; repeat for several; default: every method"
)
_OFF = f"switch off: {', '.join(PARTS)}; repeat for several"


def _count(text: str) -> int:
    if not text.isdecimal():
        raise argparse.ArgumentTypeError(f"{text!r} is not a whole number")
    return int(text)


def _app(options: argparse.Namespace) -> None:
    from seb_gcn.ui.launch import serve

    if options.device:
        from seb_gcn.devices import choose_device

        os.environ["SEB_GCN_DEVICE"] = str(choose_device(options.device))
    serve(options.host, options.port)


def _classify(options: argparse.Namespace) -> None:
    from seb_gcn.screening import refusal

    try:
        text = sys.stdin.buffer.read().decode() if options.text == "-" else options.text
        text.encode()
    except UnicodeError as error:
        raise SebGcnError("The text is not UTF-8.", "文本不是 UTF-8 编码。") from error
    parts_on(options.without)
    if problem := refusal(text):
        raise SebGcnError(*problem)
    answer = seb_gcn.load(options.model, options.device).explain(text, options.without)
    if options.json:
        printed = json.dumps(answer.to_dict(), ensure_ascii=False)
    else:
        review = f"\tneeds review: {answer.note}" if answer.needs_review else ""
        printed = f"{answer.label}\t{answer.confidence:.3f}{review}"
    _print(printed)


def _label(options: argparse.Namespace) -> None:
    from seb_gcn.jobs.command import label_file

    parts_on(options.without)
    label_file(options)


def _train(options: argparse.Namespace) -> None:
    seb_gcn.train(**_keywords(options))
    _print(str(options.output))


def _compare(options: argparse.Namespace) -> None:
    from seb_gcn.jobs.compare import table_lines

    _print("\n".join(table_lines(seb_gcn.compare(**_keywords(options)))))


def _keywords(options: argparse.Namespace) -> dict[str, Any]:
    renamed = {"input": "rows", "text_column": "text_columns", "set": "settings"}
    chosen = {renamed.get(key, key): value for key, value in vars(options).items() if key != "run"}
    return chosen | {"settings": read_settings(options.set)}


def _evaluate(options: argparse.Namespace) -> None:
    from seb_gcn.jobs.evaluate import evaluate_file

    parts_on(options.without)
    _print(evaluate_file(options))


def _print(text: str) -> None:
    sys.stdout.buffer.write(f"{text}\n".encode(errors="replace"))  # UTF-8, whatever the code page
