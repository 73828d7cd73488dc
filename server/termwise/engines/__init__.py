"""Prompt in, text out. Knows nothing of translation."""

import os

# These libraries report usage unless told not to, some as soon as they are imported.
os.environ.update(
    OPENVINO_TELEMETRY_OPTOUT="1",
    HF_HUB_DISABLE_TELEMETRY="1",
    VLLM_NO_USAGE_STATS="1",
    RAY_USAGE_STATS_ENABLED="0",
)

# Mirrors of the hub advise a timeout of decades, which overflows in the library's sockets.
if len(os.environ.get("HF_HUB_ETAG_TIMEOUT", "")) > len(_DAY := "86400"):
    os.environ["HF_HUB_ETAG_TIMEOUT"] = _DAY
