import pytest

from seb_gcn.cli import main
from tests import toy
from tests.test_cli import read_csv
from tests.test_reader import as_csv


@pytest.fixture
def cluster(monkeypatch):
    """Two nodes of one core each, on loopback."""
    monkeypatch.setenv("RAY_USAGE_STATS_ENABLED", "0")
    monkeypatch.setenv("RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER", "0")  # Ray's switch for loopback only
    ray = pytest.importorskip("ray")
    from ray.cluster_utils import Cluster

    # Even with statistics off, the dashboard's process asks cloud metadata services where it is.
    monkeypatch.setattr("ray._private.node.Node.start_api_server", lambda *args, **options: None)
    nodes = Cluster()
    for _ in range(2):
        nodes.add_node(num_cpus=1, object_store_memory=100 << 20, include_dashboard=False)
    yield nodes
    ray.shutdown()
    nodes.shutdown()


def test_two_workers_give_the_single_process_result(cluster, tmp_path, tiny_folder):
    texts = [text for text, _ in toy.headlines(7000)]
    texts[5] = ""
    (tmp_path / "in.csv").write_bytes(as_csv([("id", "text"), *enumerate(texts)]).encode())
    command = ["label", f"{tmp_path}/in.csv", f"--model={tiny_folder}", "--device=cpu", "-o"]
    assert main([*command, f"{tmp_path}/one.csv"]) == 0
    assert main([*command, f"{tmp_path}/two.csv", "--ray", cluster.address]) == 0
    for one, two in zip(
        read_csv(tmp_path / "one.csv"), read_csv(tmp_path / "two.csv"), strict=True
    ):
        for column in ("confidence", "p_体育", "p_财经"):
            assert float(two.pop(column) or 0) == pytest.approx(
                float(one.pop(column) or 0), abs=0.02
            )
        assert one == two
