# An image for `weir serve` and for the gate in CI. UNTESTED: no Docker engine has built this file.
#
#   ./dev package && docker build -t weir .
FROM debian:bookworm-slim

# Git and SSH are for a server's remote, and the authorities for every TLS connection.
RUN apt-get update \
 && apt-get install --yes --no-install-recommends ca-certificates git openssh-client \
 && rm -rf /var/lib/apt/lists/* \
 && useradd --create-home --uid 10001 weir \
 && install --directory --owner weir --group weir /store

ADD build/dist/weir-*-linux-x86_64.tar.gz /opt/weir/
ENV PATH=/opt/weir/bin:$PATH

USER 10001
WORKDIR /store
EXPOSE 8081
ENTRYPOINT ["weir"]
CMD ["--help"]
