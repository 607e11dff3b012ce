"""Label a job's texts on a Ray cluster, with the same classifier as on one machine."""

import os
import pickle
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import Any

import seb_gcn
from seb_gcn.catalogue import describe_model
from seb_gcn.errors import SebGcnError
from seb_gcn.jobs.job import Request
from seb_gcn.jobs.labeller import SAVE_EVERY, Labeller, Verdict, label_texts
from seb_gcn.limits import MAX_CHARACTERS
from seb_gcn.text.batches import in_batches

WINDOW = 4000  # batches on the cluster at a time; it bounds the memory of the calling process


class _Worker:
    """Batches travel pickled, so that Arrow's types cannot change a text or a verdict."""

    def __init__(self, request: Request, model: dict[str, Any], device: str | None) -> None:
        if describe_model(request.model) != model:
            raise SebGcnError(
                "A node has another version of the model.", "有节点上的模型版本不同。"
            )
        self.request, self.classifier = request, seb_gcn.load(request.model, device)

    def __call__(self, item: dict[str, bytes]) -> dict[str, bytes]:
        verdicts = label_texts(self.classifier, pickle.loads(item["texts"]), self.request)
        return {"verdicts": pickle.dumps(verdicts)}


def cluster_labeller(address: str, request: Request, device: str | None) -> Labeller:
    os.environ.setdefault("RAY_USAGE_STATS_ENABLED", "0")
    try:
        import ray
        import ray.data
    except ImportError as error:
        raise SebGcnError(
            '--ray needs the optional extra "ray". In the checkout: pip install ".[ray]"',
            '--ray 需要可选依赖 "ray"。请在项目目录运行：pip install ".[ray]"',
        ) from error
    ray.init(address, logging_level="error", log_to_driver=False)
    context = ray.data.DataContext.get_current()
    context.execution_options.preserve_order = True
    context.enable_progress_bars = False
    resources = ray.cluster_resources()
    gpus = 0 if device == "cpu" else int(resources.get("GPU", 0))
    workers = gpus or int(resources.get("CPU", 1))

    def label(texts: Iterable[str]) -> Iterator[list[Verdict]]:
        batches = in_batches(texts, MAX_CHARACTERS, SAVE_EVERY["cpu"])
        while window := [{"texts": pickle.dumps(batch)} for batch in islice(batches, WINDOW)]:
            labelled = ray.data.from_items(window, override_num_blocks=len(window)).map(
                _Worker,
                fn_constructor_args=(request, describe_model(request.model), device),
                compute=ray.data.ActorPoolStrategy(size=min(workers, len(window))),
                num_cpus=1,
                num_gpus=min(gpus, 1),
            )
            try:
                yield from (pickle.loads(item["verdicts"]) for item in labelled.iter_rows())
            except ray.exceptions.RayError as error:
                cause = str(error).strip().rpartition("\n")[2]
                raise SebGcnError(f"The cluster failed: {cause}", f"集群出错：{cause}") from error

    return label
