"""Cuts batches of turned, scaled and recoloured views out of tiles."""

import torch
from torch import Tensor

from models.training.examples import Origin
from models.training.luck import Luck


def turns(angles: Tensor, mirrored: Tensor) -> Tensor:
    cos, sin, flip = angles.cos(), angles.sin(), 1 - 2 * mirrored
    return torch.stack([cos * flip, -sin, sin * flip, cos], 1).view(-1, 2, 2)


def steps_from_middle(pixels: int, like: Tensor) -> Tensor:
    return torch.arange(pixels, device=like.device) - (pixels - 1) / 2


def viewed(layers: Tensor, tiles: Tensor, middles: Tensor, steps: Tensor, pixels: int) -> Tensor:
    """`steps` takes a view's pixels to a tile's. Beyond a tile, its edge is drawn out."""
    side, line = layers.shape[1], steps_from_middle(pixels, steps)
    across, down = (steps[:, :, axis, None] * line for axis in (0, 1))
    places = (middles[..., None] + across)[:, :, None] + down[..., None]
    places = places.clamp_(0, side - 1.01)
    whole = places.long()
    right, below = places.frac_()[..., None].unbind(1)
    first = (tiles[:, None, None] * side + whole[:, 1]) * side + whole[:, 0]
    flat = layers.flatten(0, 2)
    corners = [flat[ahead:][first].float() for ahead in (0, 1, side, side + 1)]
    return corners[0].lerp_(corners[1], right).lerp_(corners[2].lerp_(corners[3], right), below)


def recoloured(views: Tensor, origins: Tensor) -> Tensor:
    luck, real = Luck(views), origins != Origin.RENDER
    same = torch.eye(3, device=views.device)
    shuffled = same[luck.uniform(0, 1, 3).argsort(1)]
    mix = shuffled.where(luck.chance(0.25 + 0.25 * real)[:, None, None], same)
    grey = (luck.uniform(-0.2, 0.7) * luck.chance(0.4))[:, None, None]
    gains = (luck.normal(-0.05, 0.15, 1, 1) + luck.normal(0, 0.04, 1, 3)).exp()
    mix = (mix * (1 - grey) + grey / 3) * gains
    negative = luck.chance(0.2) & (origins == Origin.EMPTY_PHOTO)
    views = (255 - views).where(negative[:, None, None, None], views)
    levels = (views.flatten(1, 2) @ mix).clamp_(0, 255).view_as(views) / 255
    gamma = (luck.normal(0, 0.15) * real).exp()[:, None, None, None]
    return (levels**gamma * 255).round_()
