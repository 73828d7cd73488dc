"""OpenVINO GenAI: the tuned path on x86 CPUs."""
