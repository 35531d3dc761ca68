"""The two networks and their losses. Both take BGR bytes, so the reader prepares nothing."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from scorekeeper.vision.reader.crops import CROP_PIXELS


def _conv(inputs: int, outputs: int, stride: int = 1, size: int = 3, spread: int = 1) -> nn.Module:
    padding = (size - 1) // 2 * spread
    convolution = nn.Conv2d(inputs, outputs, size, stride, padding, spread, bias=False)
    return nn.Sequential(convolution, nn.BatchNorm2d(outputs), nn.ReLU(inplace=True))


class LocatorNetwork(nn.Module):
    """For each cell of 4x4 pixels: the logit that a die's centre is there, its offset and size."""

    def __init__(self) -> None:
        super().__init__()
        self.fine = nn.Sequential(_conv(3, 16, 2, 4), _conv(16, 32, 2), _conv(32, 32))
        self.coarse = _conv(32, 48, 2)
        self.context = nn.ModuleList([_conv(48, 48), _conv(48, 48, spread=2)])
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
        for layer in self.context:
            coarse = coarse + layer(coarse)
        maps: Tensor = self.head(fine + functional.interpolate(self.lift(coarse), scale_factor=2))
        return maps

    def loss(
        self, picture: Tensor, heat: Tensor, counted: Tensor, boxes: Tensor, weight: Tensor
    ) -> Tensor:
        maps = self(picture)
        logits = maps[:, 0]
        chance, centres = logits.sigmoid(), (heat == 1).float()
        missed = -functional.logsigmoid(logits) * (1 - chance) ** 2 * centres
        invented = -functional.logsigmoid(-logits) * chance**2 * (1 - heat) ** 4 * counted
        error = (maps[:, 1:] - boxes).abs()
        misplaced = (error[:, 0] * 0.5 + error[:, 1] * 0.5 + error[:, 2] * 3) * weight
        total: Tensor = (missed + invented + misplaced).sum() / centres.sum().clamp(min=1)
        return total


class ClassifierNetwork(nn.Module):
    """For a crop: logits of no die and of 1 to 6, a better box, and a map of the top face."""

    def __init__(self) -> None:
        super().__init__()
        self.fine = nn.Sequential(_conv(3, 24, 2, 4), _conv(24, 32), _conv(32, 64, 2))
        self.middle = nn.ModuleList([_conv(64, 64), _conv(64, 64, spread=2)])
        self.coarse = nn.Sequential(_conv(64, 96, 2), _conv(96, 96))
        self.tops = nn.Conv2d(64, 2, 1)
        cells = (CROP_PIXELS // 16) ** 2
        self.verdict = nn.Sequential(
            _conv(96, 128, 2),
            nn.Flatten(),
            nn.Linear(128 * cells, 128),
            nn.ReLU(),
            nn.Linear(128, 10),
        )

    def forward(self, crops: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        pixels = crops.permute(0, 3, 1, 2).float()
        pixels = pixels - pixels.mean((1, 2, 3), keepdim=True)
        features = self.fine(pixels / (pixels.abs().mean((1, 2, 3), keepdim=True) + 3))
        for layer in self.middle:
            features = features + layer(features)
        verdict = self.verdict(self.coarse(features))
        return verdict[:, :7], verdict[:, 7:], self.tops(features)

    def loss(
        self, crops: Tensor, value: Tensor, box: Tensor, tops: Tensor, rendered: Tensor
    ) -> Tensor:
        logits, better_box, top_logits = self(crops)
        exact = (rendered & (value > 0)).float()
        misplaced = (better_box - box).abs().sum(1)
        # Learning where the top face and its pips are teaches counting far sooner than classes do.
        unmapped = functional.binary_cross_entropy_with_logits(
            top_logits, tops.permute(0, 3, 1, 2) / 255, reduction="none"
        ).mean((2, 3)) @ torch.tensor([3.0, 10.0])
        extras: Tensor = ((misplaced + unmapped) * exact).mean()
        return functional.cross_entropy(logits, value, label_smoothing=0.01) + extras
