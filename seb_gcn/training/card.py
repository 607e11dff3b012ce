"""The card that is saved with a user's model."""

import re

from seb_gcn.methods.listing import METHODS
from seb_gcn.model.saving import Model

CARD = """\
# A model trained with {title}

Use it with `seb-gcn classify TEXT --model FOLDER`, or `seb_gcn.load(FOLDER)`.

{built_from} Trained on {rows:,} rows with seed {seed}. Its settings: {settings}.

## Scores on its {dev_rows:,} dev rows

These rows also chose the weights and the calibration, so the scores flatter a little. For a fair
figure, run `seb-gcn evaluate` on other labelled text.

Accuracy {accuracy:.1%} (95% interval {low:.1%} to {high:.1%}); macro F1 {macro_f1:.1%}. Answers
under {threshold:.0%} confidence are flagged for review.

| Class | Training rows | Precision | Recall | F1 |
|---|---|---|---|---|
{classes}

## Before you pass it on

Its files hold words of the training texts, names included: in `words.txt` or `fasttext.bin` as they
are, and in `lexicon.safetensors` as hashes, which can be guessed. The terms of any weights that it
started from apply to it too, and commercial use of LTP, which runs any parser, needs a licence
from HIT-SCIR.
"""


def model_card(model: Model) -> str:
    dev, counts = model.metrics["dev"], model.metrics["training_rows"]
    settings = [f"`{name}={value}`" for name, value in model.metrics["method_settings"].items()]
    settings += [f"without `{part}`" for part in model.settings.without]
    classes = (
        f"| {_plain(label)} | {counts[label]:,} | "
        + " | ".join(f"{scores[name]:.1%}" for name in ("precision", "recall", "f1"))
        + " |"
        for label, scores in dev["per_class"].items()
    )
    return CARD.format(
        built_from=model.settings.built_from["en"],
        rows=sum(counts.values()),
        seed=model.metrics["seed"],
        title=METHODS[model.settings.method].title,
        settings=", ".join(settings),
        dev_rows=dev["rows"],
        accuracy=dev["accuracy"],
        low=dev["accuracy_interval"][0],
        high=dev["accuracy_interval"][1],
        macro_f1=dev["macro_f1"],
        threshold=model.settings.review_below,
        classes="\n".join(classes),
    )


def _plain(text: str) -> str:
    """Escape whatever Markdown could read as markup."""
    return re.sub(r"[!-/:-@\[-`{-~]", r"\\\g<0>", " ".join(text.split()))
