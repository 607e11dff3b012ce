from benchmarks.papers import best_on_dev


def test_nodes_are_chosen_by_the_dev_score_and_never_the_tests():
    def entrant(name, dev, test):
        return {"name": name, "macro_f1": test, "runs": [{"dev_f1": dev}]}

    kept = best_on_dev(
        [
            entrant("TextGCN (nodes=words)", 0.7, 0.9),
            entrant("TextGCN (nodes=characters)", 0.8, 0.6),
            entrant("SEB-GCN", 0.9, 0.9),
            entrant("SEB-GCN (lexicon=false)", 0.8, 0.8),
        ]
    )
    assert {each["name"]: each["macro_f1"] for each in kept} == {
        "TextGCN": 0.6,
        "SEB-GCN": 0.9,
        "SEB-GCN (lexicon=false)": 0.8,
    }
