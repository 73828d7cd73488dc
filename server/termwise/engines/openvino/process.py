"""The process that steps OpenVINO's pipeline. A step holds the interpreter's lock throughout."""

import os
import queue
from collections.abc import Callable
from pathlib import Path

import openvino as ov

from termwise.engines.openvino.stepper import Stepper
from termwise.engines.worker import Message, inbox, run_child


def _device() -> str:
    """An Intel GPU if there is one. OpenVINO also lists other makers', on which it is slow."""
    if chosen := os.environ.get("TERMWISE_OPENVINO_DEVICE"):
        return chosen
    core = ov.Core()
    gpus = (name for name in core.available_devices if name.startswith("GPU"))
    own = (name for name in gpus if "Intel" in core.get_property(name, "FULL_DEVICE_NAME"))
    return str(max(own, default="CPU"))  # a built-in one is GPU.0


def _serve(setup: Message, reply: Callable[[Message], None]) -> None:
    stepper = Stepper(Path(setup["folder"]), _device(), reply)
    reply({})
    while True:
        try:
            while True:
                stepper.accept(inbox.get(timeout=stepper.patience()))
        except queue.Empty:
            stepper.step()


if __name__ == "__main__":
    run_child(_serve)
