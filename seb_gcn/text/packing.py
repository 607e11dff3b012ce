"""Run a transformer on sentences that share rows, each attending to itself alone.

That spares padding, and keeps to a few shapes: a CPU compiles bf16 kernels for each new one, which
can take longer than the work itself.
"""

from bisect import bisect
from collections.abc import Sequence

import torch

from seb_gcn.devices import batch_tokens, mixed_precision
from seb_gcn.text.tokens import Tokens


def run_packed(transformer: torch.nn.Module, tokens: Tokens) -> tuple[torch.Tensor, torch.Tensor]:
    """Return the states of all the rows end to end, and each token's place among them."""
    device = tokens.ids.device
    starts, rows, width = share_rows(tokens.mask.sum(1).tolist())
    columns = torch.arange(tokens.mask.shape[1], device=device)
    places = torch.tensor(starts, device=device)[:, None] + columns  # sentences × tokens
    sentence, position = tokens.mask.nonzero(as_tuple=True)
    laid = sentence.new_zeros(3, rows * width)
    laid[:, places[tokens.mask]] = torch.stack([tokens.ids[tokens.mask], position, sentence + 1])
    at_once = batch_tokens(device) * (2 if transformer.training else 1) // width
    states = []
    with mixed_precision(device):
        for ids, positions, owners in laid.view(3, rows, width).split(at_once, dim=1):
            apart = owners[:, None, :, None] != owners[:, None, None, :]
            output = transformer(ids, apart * -1e4, position_ids=positions)
            states.append(output.last_hidden_state.flatten(0, 1).float())
    return torch.cat(states), places


def share_rows(lengths: Sequence[int]) -> tuple[list[int], int, int]:
    """Fit sequences into equal rows. Return their starts in that grid, its rows and its width."""
    width = 16 * max(3, -(-max(lengths) // 16))
    waiting = sorted(range(len(lengths)), key=lengths.__getitem__)
    starts, rows = [0] * len(lengths), 0
    while waiting:
        used = 0
        while fitting := bisect(waiting, width - used, key=lengths.__getitem__):
            longest = waiting.pop(fitting - 1)
            starts[longest] = rows * width + used
            used += lengths[longest]
        rows += 1
    return starts, rows, width
