# One image for every container of a cluster. From the checkout's top folder:
#   docker build -f docker/Dockerfile -t hadoop-lab .
# Behind a proxy that has its own certificate authority, give a BASE that trusts it.
ARG BASE=debian:bookworm-slim

FROM --platform=linux/amd64 ${BASE} AS base
RUN apt-get update \
 && apt-get install -y --no-install-recommends ca-certificates nginx-light tini \
 && rm -rf /var/lib/apt/lists/* \
 && useradd --uid 1000 --create-home --shell /bin/bash hadoop \
 && install -d -o hadoop -g hadoop /opt/lab
ENV HLAB_HOME=/opt/lab/home HLAB_CACHE=/opt/lab/cache LC_ALL=C.UTF-8

FROM base AS build
RUN apt-get update && apt-get install -y --no-install-recommends python3-venv
USER hadoop
COPY locks/hlab.txt /tmp/
RUN python3 -m venv /tmp/hlab \
 && /tmp/hlab/bin/pip install --no-cache-dir --no-compile --require-hashes -r /tmp/hlab.txt
COPY --chown=hadoop:hadoop . /opt/lab/kit
# The build may share the host's network, and so gets ports of its own. Each start plans afresh.
RUN PYTHONPATH=/opt/lab/kit/src HLAB_CONTROLLER_PYTHON=/tmp/hlab/bin/python \
    /tmp/hlab/bin/ansible-playbook --skip-tags start -e hlab_port_offset=14321 \
    /opt/lab/kit/ansible/site.yml
RUN cd /opt/lab/cache \
 && rm -rf downloads pip scratch wheels-* runtime-*/src.zip runtime-*/demo runtime-*/sample \
 && : > "$HLAB_HOME/hadoop-lab.json" \
 && mkdir -m 700 "$HLAB_HOME/hdfs" \
 && "$HLAB_HOME/runtime/bin/python" -m compileall -q /opt/lab/kit/src

FROM base
COPY --from=build --chown=hadoop:hadoop /opt/lab /opt/lab
ENV HADOOP_HOME=$HLAB_HOME/hadoop JAVA_HOME=$HLAB_HOME/runtime/jdk
ENV HADOOP_CONF_DIR=$HADOOP_HOME/etc/hadoop HDFSCLI_CONFIG=$HADOOP_HOME/etc/hdfscli.cfg \
    PATH=$HADOOP_HOME/bin:$HADOOP_HOME/sbin:$JAVA_HOME/bin:$HLAB_HOME/python/bin:$PATH:$HLAB_HOME/kit/bin \
    PYTHONHASHSEED=0 HLAB_IN_CONTAINER=1
USER hadoop
WORKDIR /home/hadoop
VOLUME /opt/lab/home/hdfs
EXPOSE 8042 8088 19888 50070 50075 50090
HEALTHCHECK --interval=10s --start-period=3m CMD ["python", "-Im", "hadoop_lab.cluster.forms.docker.readiness"]
ENTRYPOINT ["tini", "--", "python", "-Im", "hadoop_lab.cluster.forms.docker.entrypoint"]
CMD ["node"]
