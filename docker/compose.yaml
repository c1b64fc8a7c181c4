# Three nodes:  docker compose -f docker/compose.yaml up --wait
#
#                                 Kafka            gRPC             Console, metrics, health
#   from the host                 localhost:9092   localhost:9192   localhost:9292
#   from a container on default   node1:9092       node1:9192       node1:9292
#
# Nodes 2 and 3 have the next ports. docs/deployment.md has the rest.
name: flotilla

# Each node gets an image of its own name from the one build. Builds that share a name collide.
x-node: &node
  build:
    context: ..
    dockerfile: docker/Dockerfile
    target: node
  restart: unless-stopped
  # A node takes up to 30 seconds to hand over its leadership.
  stop_grace_period: 45s
  # 512 MiB of heap, as much direct memory, and the JVM itself.
  mem_limit: 1280m

x-settings: &settings
  FLOTILLA_CLUSTER_PEERS: 1@peer1:9392,2@peer2:9392,3@peer3:9392
  FLOTILLA_LISTENER_SECURITY_PROTOCOL_MAP: DOCKER:PLAINTEXT,HOST:PLAINTEXT
  FLOTILLA_HTTP_ALLOWED_HOSTS: node1,node2,node3
  FLOTILLA_BOOTSTRAP: node1:9192,node2:9193,node3:9194

# A client is told the addresses of the listener that it came in by, DOCKER or HOST. No two nodes
# share a client port, so a client that remembers an old IP address never reaches the wrong node.
# PORT_PREFIX moves the host's ports: with 19 they start at 19092.
services:
  node1:
    <<: *node
    environment:
      <<: *settings
      FLOTILLA_NODE_ID: 1
      FLOTILLA_LISTENERS: DOCKER://0.0.0.0:9092,HOST://0.0.0.0:19092
      FLOTILLA_ADVERTISED_LISTENERS: DOCKER://node1:9092,HOST://127.0.0.1:${PORT_PREFIX:-9}092
      FLOTILLA_GRPC_LISTENERS: DOCKER://0.0.0.0:9192,HOST://0.0.0.0:19192
      FLOTILLA_GRPC_ADVERTISED_LISTENERS: DOCKER://node1:9192,HOST://127.0.0.1:${PORT_PREFIX:-9}192
      FLOTILLA_HTTP_LISTENER: 0.0.0.0:9292
    ports:
      - 127.0.0.1:${PORT_PREFIX:-9}092:19092
      - 127.0.0.1:${PORT_PREFIX:-9}192:19192
      - 127.0.0.1:${PORT_PREFIX:-9}292:9292
    volumes:
      - node1:/var/lib/flotilla
    networks:
      default:
      peers:
        aliases: [peer1]

  node2:
    <<: *node
    environment:
      <<: *settings
      FLOTILLA_NODE_ID: 2
      FLOTILLA_LISTENERS: DOCKER://0.0.0.0:9093,HOST://0.0.0.0:19092
      FLOTILLA_ADVERTISED_LISTENERS: DOCKER://node2:9093,HOST://127.0.0.1:${PORT_PREFIX:-9}093
      FLOTILLA_GRPC_LISTENERS: DOCKER://0.0.0.0:9193,HOST://0.0.0.0:19192
      FLOTILLA_GRPC_ADVERTISED_LISTENERS: DOCKER://node2:9193,HOST://127.0.0.1:${PORT_PREFIX:-9}193
      FLOTILLA_HTTP_LISTENER: 0.0.0.0:9293
    ports:
      - 127.0.0.1:${PORT_PREFIX:-9}093:19092
      - 127.0.0.1:${PORT_PREFIX:-9}193:19192
      - 127.0.0.1:${PORT_PREFIX:-9}293:9293
    volumes:
      - node2:/var/lib/flotilla
    networks:
      default:
      peers:
        aliases: [peer2]

  node3:
    <<: *node
    environment:
      <<: *settings
      FLOTILLA_NODE_ID: 3
      FLOTILLA_LISTENERS: DOCKER://0.0.0.0:9094,HOST://0.0.0.0:19092
      FLOTILLA_ADVERTISED_LISTENERS: DOCKER://node3:9094,HOST://127.0.0.1:${PORT_PREFIX:-9}094
      FLOTILLA_GRPC_LISTENERS: DOCKER://0.0.0.0:9194,HOST://0.0.0.0:19192
      FLOTILLA_GRPC_ADVERTISED_LISTENERS: DOCKER://node3:9194,HOST://127.0.0.1:${PORT_PREFIX:-9}194
      FLOTILLA_HTTP_LISTENER: 0.0.0.0:9294
    ports:
      - 127.0.0.1:${PORT_PREFIX:-9}094:19092
      - 127.0.0.1:${PORT_PREFIX:-9}194:19192
      - 127.0.0.1:${PORT_PREFIX:-9}294:9294
    volumes:
      - node3:/var/lib/flotilla
    networks:
      default:
      peers:
        aliases: [peer3]

  # docker compose -f docker/compose.yaml run --rm chaos run --suite kill
  # The kit starts nodes of its own inside this container, and reports to chaos-reports/.
  chaos:
    profiles: [chaos]
    build:
      context: ..
      dockerfile: docker/Dockerfile
      target: chaos
    volumes:
      - ..:/checkout
    # SELinux would otherwise deny that mount, or have the checkout relabelled.
    security_opt: [label=disable]

networks:
  default:
  # The nodes talk over a network of their own, so one can be cut off while it still has clients.
  peers:
    internal: true

volumes:
  node1:
  node2:
  node3:
