# docker compose -f deploy/compose.yaml run --rm termwise access setup HOST
# docker compose -f deploy/compose.yaml up -d
services:
  termwise:
    build: {context: .., dockerfile: deploy/Dockerfile}
    restart: unless-stopped
    ports: ["8500:8500", "8501:8501"]
    volumes: ["data:/data"]
    shm_size: 8gb
    stop_grace_period: 70s
    environment:
      TERMWISE_ENGINE: vllm
      # vLLM's own settings. For several GPUs: "tensor_parallel_size" or "data_parallel_size".
      TERMWISE_VLLM_ARGS: '{"gpu_memory_utilization": 0.9}'
    deploy:
      resources:
        reservations:
          devices: [{driver: nvidia, count: all, capabilities: [gpu]}]
volumes:
  data:
