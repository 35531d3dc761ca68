"""Runs OpenCV and the ONNX models on one thread, with nothing sent to anyone."""

import os
from pathlib import Path

# onnxruntime reports usage to its makers unless this is set before it is imported.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"

import cv2
import onnxruntime

onnxruntime.disable_telemetry_events()
cv2.setNumThreads(1)  # Its pool spins between our small jobs, for no gain.


def open_model(path: Path) -> onnxruntime.InferenceSession:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")
    # Input sizes vary from call to call, and a plan kept for each would grow without end.
    options.enable_mem_pattern = False
    options.log_severity_level = 3
    return onnxruntime.InferenceSession(path.read_bytes(), options, ["CPUExecutionProvider"])
