"""Reads a labelled folder: pictures, and a `labels.jsonl` with one line for each."""

from pathlib import Path
from typing import Annotated

import click
from pydantic import BaseModel, Field, ValidationError

HELD_OUT = ("damiantab", "rune-cup", "grocery")
"""Sources kept out of training, to choose checkpoints and fit thresholds on."""

Face = Annotated[int, Field(ge=1, le=6)]


class Box(BaseModel, allow_inf_nan=False):
    value: Face
    x: float
    y: float
    width: float = Field(gt=0)
    height: float = Field(gt=0)


class Label(BaseModel):
    file: Path
    values: list[Face]
    boxes: list[Box] | None = None
    logo: Face | None = None
    """The face that has a picture in place of pips."""

    @property
    def source(self) -> str:
        return self.file.parent.name


def read_labels(folder: Path) -> list[Label]:
    """The labels, with `file` as a path that can be opened and `values` sorted."""
    path = folder / "labels.jsonl"
    try:
        lines = path.read_text(encoding="utf-8-sig").splitlines()
    except (OSError, UnicodeError) as error:
        raise click.ClickException(f"Cannot read {path} as UTF-8 text: {error}") from error
    labels = []
    for number, line in enumerate(lines, 1):
        if not line.strip():
            continue
        try:
            label = Label.model_validate_json(line)
        except ValidationError as error:
            fault = error.errors()[0]
            cause = f"{'.'.join(map(str, fault['loc']))} {fault['msg']}".strip()
            raise click.ClickException(f"{path}, line {number}: {cause}") from error
        label.file, label.values = folder / label.file, sorted(label.values)
        if not label.file.is_file():
            raise click.ClickException(f"{path}, line {number}: there is no file {label.file}")
        labels.append(label)
    if not labels:
        raise click.ClickException(f"{path} lists no pictures")
    return labels
