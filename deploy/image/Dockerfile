# From the repository's root:
#   docker build -f deploy/image/Dockerfile -t hindbrain .
# Or, to package a binary that you have built, with no base image:
#   deploy/image/gather target/release/hindbrain target/rootfs
#   docker build -f deploy/image/Dockerfile -t hindbrain --build-context rootfs=target/rootfs .

FROM docker.io/library/rust:1.95-bookworm AS build
WORKDIR /src
COPY . .
RUN --mount=type=cache,target=/usr/local/cargo/registry \
    --mount=type=cache,target=/src/target,sharing=locked \
    rustup component add llvm-tools && deploy/optimise \
    && deploy/image/gather target/dist/hindbrain /rootfs

FROM scratch AS rootfs
COPY --from=build /rootfs /

FROM scratch
LABEL org.opencontainers.image.title="Hindbrain" \
      org.opencontainers.image.description="Runs the bots of shooter games outside the game server"
COPY --from=rootfs / /
# A number, so that Kubernetes can verify runAsNonRoot.
USER 65532:65532
ENV PATH=/usr/bin XDG_CACHE_HOME=/var/cache
EXPOSE 7420 8420
ENTRYPOINT ["/usr/bin/hindbrain"]
CMD ["serve"]
