"""Convolution and max over time for the paper's CNN, whose word vectors do not train.

The values and gradients are a plain convolution's, for less work on a CPU. Each distinct word of a batch
meets the filters once, and a filter's gradient is gathered from the one window a post where it peaked.
"""

from collections.abc import Iterable
from typing import Any

import torch
from torch import Tensor
from torch.nn import functional

from msa_core.models.neural.vocabulary import PADDING


def frozen_peaks(table: Tensor, ids: Tensor, layers: Iterable[Any]) -> Tensor:
    """Return each filter's highest response in each post.

    Each layer is linear over a window's concatenated word vectors.
    """
    windows = {layer: layer.in_features // table.shape[1] for layer in layers}
    widest = max(windows.values())
    distinct, local = functional.pad(ids, (0, widest - 1), value=PADDING).unique(return_inverse=True)
    words, spans = functional.embedding(distinct, table), local.unfold(1, widest, 1)
    outside = (ids == PADDING)[..., None] * -1e4
    peaks = [
        _Peaks.apply(layer.weight, words, spans[..., :window], outside) + layer.bias
        for layer, window in windows.items()
    ]
    return torch.cat(peaks, 1)


class _Peaks(torch.autograd.Function):
    """Max-pooled convolution with a hand-written gradient.

    ``spans`` has, for each post and place, the rows of ``words`` in the window that starts there.
    """

    @staticmethod
    def forward(ctx: Any, weight: Tensor, words: Tensor, spans: Tensor, outside: Tensor) -> Tensor:
        posts, length, window = spans.shape
        taps = weight.view(len(weight), window, -1).transpose(0, 1).flatten(0, 1)
        shares = (words @ taps.T).view(-1, len(weight))  # A row for each word at each place of a window.
        rows = (spans * window + torch.arange(window)).reshape(-1, window)
        responses = functional.embedding_bag(rows, shares, mode="sum").view(posts, length, -1).add_(outside)
        # Pooling channels-last is several times quicker than Tensor.max.
        peaks, places = functional.max_pool2d_with_indices(
            responses[:, None].permute(0, 3, 1, 2), (1, length)
        )
        ctx.save_for_backward(words, spans, places.flatten(1))
        return peaks.flatten(1)

    @staticmethod
    def backward(ctx: Any, slopes: Tensor) -> tuple[Tensor, None, None, None]:
        words, spans, places = ctx.saved_tensors
        posts, window = len(spans), spans.shape[2]
        peaked = spans.gather(1, places[..., None].expand(-1, -1, window)).view(posts, -1).T.contiguous()
        weights = slopes.T.repeat_interleave(window, 0)
        gradient = functional.embedding_bag(peaked, words, mode="sum", per_sample_weights=weights)
        return gradient.view(slopes.shape[1], -1), None, None, None
