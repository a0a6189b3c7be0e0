---
# A master, two workers, a client and the gateway. In this folder:
#   docker compose up --wait
#   docker compose exec client bash
# `hlab up --docker` makes its own copy of this file, for any number of workers and any ports.
name: hadoop-lab

x-container: &container
  image: ${HLAB_IMAGE:-hadoop-lab}
  platform: linux/amd64
  pull_policy: never
  environment:
    HLAB_WORKERS: "2"
    HLAB_MEMORY: ${HLAB_MEMORY:-}
    HLAB_CONFIRM: ${HLAB_CONFIRM:-}
  cap_drop: [ALL]
  security_opt: [no-new-privileges]
  stop_grace_period: 1m

# What `hlab pip install` adds is in one volume, which every container sees.
x-packages: &packages packages:/opt/lab/home/python/lib/python3.11/site-packages

services:
  master:
    <<: *container
    build:
      context: ..
      dockerfile: docker/Dockerfile
      network: host
      args:
        - BASE=${HLAB_BASE_IMAGE:-debian:bookworm-slim}
        - HADOOP=${HLAB_HADOOP:-2}
        - http_proxy
        - https_proxy
        - no_proxy
        - HTTP_PROXY
        - HTTPS_PROXY
        - NO_PROXY
    hostname: master
    command: [master]
    volumes: [master:/opt/lab/home/hdfs, *packages]
  worker1:
    <<: *container
    hostname: worker1
    command: [worker1]
    volumes: [worker1:/opt/lab/home/hdfs, *packages]
    depends_on: [master]
  worker2:
    <<: *container
    hostname: worker2
    command: [worker2]
    volumes: [worker2:/opt/lab/home/hdfs, *packages]
    depends_on: [master]
  client:
    <<: *container
    hostname: client
    command: [client]
    volumes: [client:/opt/lab/home/hdfs, *packages]
    depends_on: [master]
  gateway:
    <<: *container
    hostname: gateway
    command: [gateway]
    tmpfs: [/opt/lab/home/hdfs]  # or each container would leave an empty volume behind
    depends_on: [master]
    ports:
      - 127.0.0.1:8042:8042
      - 127.0.0.1:8045:8045
      - 127.0.0.1:8088:8088
      - 127.0.0.1:9864:9864
      - 127.0.0.1:9868:9868
      - 127.0.0.1:9870:9870
      - 127.0.0.1:9874:9874
      - 127.0.0.1:19888:19888
      - 127.0.0.1:50070:50070
      - 127.0.0.1:50075:50075
      - 127.0.0.1:50076:50076
      - 127.0.0.1:50090:50090

networks:
  default:
    name: hadoop-lab  # Compose's own choice has an underscore, which Hadoop's addresses cannot hold

volumes:
  master:
  worker1:
  worker2:
  client:
  packages:
