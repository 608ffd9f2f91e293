# docker compose up --detach --scale worker=4
# docker compose run --rm client queens 8
name: dragnet

x-dragnet: &dragnet
  image: dragnet:local
  pull_policy: never
  read_only: true
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  tmpfs: ["/tmp:mode=1777"]
  stop_grace_period: 15s

services:
  coordinator:
    <<: *dragnet
    build:
      context: .
      dockerfile: deploy/docker/Dockerfile
    # An address other than loopback turns on TLS and tokens.
    command:
      - coordinator
      - --state=/state
      - --listen=0.0.0.0:7411
      - --advertise=coordinator:7411
      - --http=0.0.0.0:7412
      - --access-dir=/access
    volumes:
      - state:/state
      - worker-access:/access/worker
      - client-access:/access/client
    ports:
      - ${DRAGNET_PUBLISH:-127.0.0.1}:7411:7411
      - 127.0.0.1:7412:7412
    healthcheck:
      test: [CMD, dragnet, workers, list, --access=/access/client/client.access]
      interval: 5s
      timeout: 15s
      start_period: 2m
    restart: unless-stopped

  # Workers get their own role's key, and neither the client's nor the state.
  worker:
    <<: *dragnet
    command: [worker, --access=/access/worker/worker.access]
    volumes:
      - worker-access:/access/worker:ro
    depends_on:
      coordinator: { condition: service_healthy }
    # A worker serves nothing, so this looks for its established (01) connection to 7411 (1CF3).
    healthcheck:
      test: [CMD, grep, -qs, ":1CF3 01 ", /proc/net/tcp, /proc/net/tcp6]
      interval: 5s
      start_period: 30s
    restart: unless-stopped

  client:
    <<: *dragnet
    profiles: [client]
    environment:
      DRAGNET_ACCESS: /access/client/client.access
    volumes:
      - client-access:/access/client:ro
    depends_on:
      coordinator: { condition: service_healthy }

volumes:
  state:
  worker-access:
  client-access:
