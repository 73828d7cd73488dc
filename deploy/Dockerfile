# Termwise with vLLM in its process, for a host with an NVIDIA GPU. Build from the repository's root.
FROM python:3.14
COPY pyproject.toml README.md LICENSE /source/
COPY server /source/server
RUN python3 -m pip install --no-cache-dir "/source[vllm]"
ENV TERMWISE_HOME=/data/store XDG_CACHE_HOME=/data/cache
VOLUME /data
EXPOSE 8500 8501
ENTRYPOINT ["termwise"]
CMD ["serve", "--grpc", "0.0.0.0:8501", "--http", "0.0.0.0:8500"]
