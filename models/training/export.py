"""Writes a trained network as an ONNX file with 8-bit convolutions, which run a third faster."""

from collections.abc import Iterable
from copy import deepcopy
from pathlib import Path
from tempfile import TemporaryDirectory

import onnx
import torch
from onnxruntime import quantization
from torch import Tensor

from models.training.examples import Array
from models.training.networks import LocatorNetwork, Network
from scorekeeper.vision.reader.crops import CROP_PIXELS


class _Inputs:
    """The batches that the quantiser measures each layer's range on."""

    def __init__(self, name: str, batches: Iterable[Tensor]) -> None:
        self._feeds = ({name: batch.byte().cpu().numpy()} for batch in batches)

    def get_next(self) -> dict[str, Array] | None:
        return next(self._feeds, None)


def export(network: Network, batches: Iterable[Tensor], path: Path) -> None:
    if isinstance(network, LocatorNetwork):
        name, outputs, free = "picture", ["maps"], {0: "count", 1: "height", 2: "width"}
    else:
        name, outputs, free = "crops", ["logits", "box"], {0: "count"}
    with TemporaryDirectory() as folder:
        exact = Path(folder) / "exact.onnx"
        torch.onnx.export(
            deepcopy(network).cpu().eval(),
            (torch.zeros((1, CROP_PIXELS, CROP_PIXELS, 3), dtype=torch.uint8),),
            exact,
            input_names=[name],
            output_names=outputs,
            dynamic_axes={name: free},
            opset_version=17,
            dynamo=False,
        )
        nodes = list(onnx.load(exact).graph.node)
        convolutions = [index for index, node in enumerate(nodes) if node.op_type == "Conv"]
        # The first convolution is slower in 8 bits, and the last would coarsen the outputs.
        middle = nodes[convolutions[0] + 2 : convolutions[-1]]
        kinds = ["Conv", "Relu", "Add", "Resize"]
        quantization.quantize_static(
            exact,
            path,
            _Inputs(name, batches),
            op_types_to_quantize=kinds,
            nodes_to_quantize=[node.name for node in middle if node.op_type in kinds],
            per_channel=True,
            # Full 8-bit weights overflow on x86 processors without VNNI.
            reduce_range=True,
            activation_type=quantization.QuantType.QUInt8,
            weight_type=quantization.QuantType.QInt8,
        )
