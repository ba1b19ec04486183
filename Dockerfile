# docker build --target cpu -t ccgparse .        (the default)
# docker build --target cuda -t ccgparse:cuda .
ARG BASE=python:3.12-slim-bookworm

FROM ${BASE} AS source
COPY . /source

FROM source AS install-cpu
RUN sh /source/service/deploy/install.sh /source /opt/ccgparse cpu

FROM source AS install-cuda
RUN sh /source/service/deploy/install.sh /source /opt/ccgparse cuda

FROM ${BASE} AS runtime
# Numba ignores a cache that it cannot write to, and a container may be given any user id.
RUN useradd --uid 10001 --no-create-home ccgparse && install -d -m 777 /var/cache/ccgparse
ENV PATH=/opt/ccgparse/bin:$PATH
ENV NUMBA_CACHE_DIR=/var/cache/ccgparse
ENV CCGSERVE_HOST=0.0.0.0
ENV CCGSERVE_PORT=8000
ENV CCGSERVE_LOG_FORMAT=json
USER 10001
EXPOSE 8000
# The start period allows for compiling again, on a processor unlike the one that built the image.
HEALTHCHECK --interval=10s --timeout=5s --start-period=300s CMD ["python", "-m", "ccgserve.probe"]
ENTRYPOINT ["ccgserve"]

FROM runtime AS cuda
COPY --from=install-cuda /opt/ccgparse /opt/ccgparse
ENV NVIDIA_DRIVER_CAPABILITIES=compute,utility
# The GPU is checked against the CPU tagger in 16 bits.
RUN umask 0 && sh /opt/ccgparse/warm.sh && echo Owls | CCGPARSE_BITS=16 ccgparse parse --device cpu
ENV CCGSERVE_DEVICE=cuda

FROM runtime AS cpu
COPY --from=install-cpu /opt/ccgparse /opt/ccgparse
RUN umask 0 && sh /opt/ccgparse/warm.sh
ENV CCGSERVE_DEVICE=cpu
