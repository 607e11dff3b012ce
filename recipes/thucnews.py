"""Make the `thucnews` model: the paper's ten classes, with labels from THUCNews's titles alone."""

from recipes.bundling import Recipe, build, model_arguments
from recipes.card import thucnews_card
from recipes.corpora import Corpora
from recipes.topics import Topics
from seb_gcn.devices import choose_device
from seb_gcn.model.saving import save_model
from seb_gcn.text.parser import Parser
from seb_gcn.training.fit import Training

CORPUS = "thucnews-titles"
ENGLISH = {
    **{"财经": "Finance", "房产": "Property", "股票": "Stocks", "教育": "Education"},
    **{"科技": "Technology", "社会": "Society", "时政": "Politics", "体育": "Sports"},
    **{"游戏": "Games", "娱乐": "Entertainment"},
}
RECIPE = Recipe(
    (CORPUS,),
    (CORPUS,),
    Training(batch=128, encoder_rate=5e-4, smoothing=0.1, whole_share=0.6, max_words=24_000),
    unflagged_accuracy=0.977,
    dev_rows=10_000,
    sample_rows=10_000,
)


def main() -> None:
    options = model_arguments(__doc__)
    cache, folder = options.cache / "thucnews", options.output / "thucnews"
    cache.mkdir(parents=True, exist_ok=True)
    parser = Parser.load(options.output / "parser").to(choose_device(options.device))
    allowed = {CORPUS: {label: [label] for label in ENGLISH}}
    model = build(RECIPE, Topics(Corpora(options.data), parser, cache, ENGLISH, allowed), options)
    save_model(model, folder)
    (folder / "README.md").write_text(thucnews_card(model), "utf-8")


if __name__ == "__main__":
    main()
