"""The networks and their losses. They take BGR bytes, so the reader prepares nothing.

A loss comes with how far off each picture of the batch was.
"""

import torch
from torch import Tensor, nn
from torch.nn import functional

from models.training.crops import CLASSES
from scorekeeper.vision.reader.crops import CROP_PIXELS


def _conv(inputs: int, outputs: int, stride: int = 1, size: int = 3, spread: int = 1) -> nn.Module:
    padding = (size - 1) // 2 * spread
    convolution = nn.Conv2d(inputs, outputs, size, stride, padding, spread, bias=False)
    return nn.Sequential(convolution, nn.BatchNorm2d(outputs), nn.ReLU(inplace=True))


class _Residual(nn.Module):
    def __init__(self, channels: int, spread: int = 1) -> None:
        super().__init__()
        self.layer = _conv(channels, channels, spread=spread)

    def forward(self, features: Tensor) -> Tensor:
        richer: Tensor = features + self.layer(features)
        return richer


class LocatorNetwork(nn.Module):
    """For each cell of 4x4 pixels: the logit that a die's centre is there, its offset and size."""

    def __init__(self) -> None:
        super().__init__()
        self.fine = nn.Sequential(_conv(3, 16, 2, 4), _conv(16, 32, 2), _conv(32, 32))
        self.coarse = nn.Sequential(_conv(32, 48, 2), _Residual(48), _Residual(48, spread=2))
        self.lift = _conv(48, 32, size=1)
        maps = nn.Conv2d(24, 4, 1)
        self.head = nn.Sequential(_conv(32, 24), maps)
        with torch.no_grad():
            maps.get_parameter("bias").copy_(torch.tensor([-4.0, 0, 0, 0]))

    def forward(self, picture: Tensor) -> Tensor:
        pixels = picture.permute(0, 3, 1, 2).float()
        # The root evens out contrast between dark and bright parts of a table.
        fine = self.fine(pixels.sqrt() * 0.25 - 2.5)
        coarse = self.coarse(fine)
        maps: Tensor = self.head(fine + functional.interpolate(self.lift(coarse), scale_factor=2))
        return maps

    def loss(
        self, picture: Tensor, heat: Tensor, counted: Tensor, boxes: Tensor, weight: Tensor
    ) -> tuple[Tensor, Tensor]:
        maps = self(picture).float()
        logits = maps[:, 0]
        chance, centres = logits.sigmoid(), (heat == 1).float()
        missed = -functional.logsigmoid(logits) * (1 - chance) ** 2 * centres
        invented = -functional.logsigmoid(-logits) * chance**2 * (1 - heat) ** 4 * counted
        error = (maps[:, 1:] - boxes).abs()
        misplaced = (error[:, 0] * 0.5 + error[:, 1] * 0.5 + error[:, 2] * 3) * weight
        total = (missed + invented + misplaced).sum() / centres.sum().clamp(min=1)
        return total, (missed + invented).sum((1, 2))


class ClassifierNetwork(nn.Module):
    """For a crop: logits of no die, 1 to 6, a logo and a numeral, and a better box."""

    def __init__(self, channels: int, depth: int) -> None:
        super().__init__()
        fine, coarse = 2 * channels, 4 * channels
        self.fine = nn.Sequential(
            _conv(3, channels, 2, 4),
            _conv(channels, fine, 2),
            *(_Residual(fine) for _ in range(depth)),
        )
        self.coarse = nn.Sequential(_conv(fine, coarse, 2), _Residual(coarse), _Residual(coarse))
        self.fine_tops = nn.Conv2d(fine, 2, 1)
        self.coarse_tops = nn.Sequential(nn.Conv2d(coarse, 8, 1), nn.PixelShuffle(2))
        # Dense layers, written as convolutions so that they are quantised with the rest.
        self.answer = nn.Sequential(
            _conv(coarse, 128, 2),
            nn.Conv2d(128, 192, CROP_PIXELS // 16),
            nn.ReLU(),
            nn.Conv2d(192, CLASSES + 3, 1),
            nn.Flatten(),
        )

    def forward(self, crops: Tensor) -> tuple[Tensor, Tensor]:
        return self._answer(self.coarse(self._fine(crops)))

    def loss(
        self,
        crops: Tensor,
        shares: Tensor,
        doubted: Tensor,
        box: Tensor,
        box_weight: Tensor,
        tops: Tensor,
        exact: Tensor,
    ) -> tuple[Tensor, Tensor]:
        fine = self._fine(crops)
        coarse = self.coarse(fine)
        logits, better_box = self._answer(coarse)
        # A label that may be wrong stops pulling once the network is sure of another answer.
        labelled = logits.softmax(1).lerp(torch.full_like(shares, 1 / CLASSES), doubted[:, None])
        mistakes = functional.kl_div(labelled.log(), shares, reduction="none").sum(1)
        misplaced = (better_box - box).abs().sum(1)
        # Learning where the top face and its pips are teaches counting far sooner than classes do.
        unmapped = functional.binary_cross_entropy_with_logits(
            self.fine_tops(fine) + self.coarse_tops(coarse),
            tops,
            reduction="none",
        ).mean((2, 3))
        top, pips = unmapped.unbind(1)
        return (mistakes + misplaced * box_weight + (3 * top + 10 * pips) * exact).mean(), mistakes

    def _fine(self, crops: Tensor) -> Tensor:
        pixels = crops.permute(0, 3, 1, 2).float()
        pixels = pixels - pixels.mean((1, 2, 3), keepdim=True)
        features: Tensor = self.fine(pixels / (pixels.abs().mean((1, 2, 3), keepdim=True) + 3))
        return features

    def _answer(self, coarse: Tensor) -> tuple[Tensor, Tensor]:
        answer = self.answer(coarse).float()
        return answer[:, :CLASSES], answer[:, CLASSES:]


Network = LocatorNetwork | ClassifierNetwork
