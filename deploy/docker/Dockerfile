# From the root of the checkout: docker build -f deploy/docker/Dockerfile -t dragnet:local .
ARG BASE=debian:12-slim
ARG BUILD_BASE=${BASE}

FROM ${BUILD_BASE} AS build
WORKDIR /src
# On its own, so that a change to the sources keeps this layer.
COPY scripts/set-up.sh scripts/
RUN bash -ec 'source scripts/set-up.sh; install_packages "${build_packages[@]}" "${deb_packages[@]}"'
COPY . .
RUN deploy/debian/build && mv build/release/dragnet_*.deb /dragnet.deb

# The package knows which libraries the program needs.
FROM ${BASE}
RUN --mount=type=bind,from=build,source=/dragnet.deb,target=/mnt/dragnet.deb \
    apt-get update -qq \
    && DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends /mnt/dragnet.deb \
    && apt-get clean && rm -rf /var/lib/apt/lists/* \
    && useradd --uid 7411 --user-group --no-create-home --home-dir /tmp dragnet \
    && install -d -o dragnet -g dragnet -m 700 /state /access/worker /access/client
# A number, so that Kubernetes can tell that it is not root.
USER 7411:7411
WORKDIR /tmp
EXPOSE 7411 7412
ENTRYPOINT ["dragnet"]
CMD ["--help"]
