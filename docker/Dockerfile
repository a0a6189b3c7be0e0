# One image for every container of a cluster. From the checkout's top folder:
#   docker build --platform linux/amd64 -f docker/Dockerfile -t hadoop-lab .
# Behind a proxy that has its own certificate authority, give a BASE that trusts it.
ARG BASE=debian:bookworm-slim
# The release of Hadoop: 2 or 3.
ARG HADOOP=2

FROM --platform=linux/amd64 ${BASE} AS base
RUN apt-get update \
 && apt-get install -y --no-install-recommends ca-certificates nginx-light tini \
 && useradd --uid 1000 --create-home --shell /bin/bash hadoop \
 && install -d -o hadoop -g hadoop /opt/lab \
 && rm -rf /var/lib/apt/lists/*
ENV HLAB_HOME=/opt/lab/home HLAB_CACHE=/opt/lab/cache LC_ALL=C.UTF-8

# The roles' slow install steps come first, with only the files that they read, so that other
# changes leave these layers alone.
FROM base AS installed
RUN apt-get update && apt-get install -y --no-install-recommends python3-venv
USER hadoop
WORKDIR /opt/lab/kit
ENV PYTHONPATH=/opt/lab/kit/src HLAB_CONTROLLER_PYTHON=/tmp/hlab/bin/python PATH=/tmp/hlab/bin:$PATH
COPY --chown=hadoop:hadoop locks/hlab.txt /tmp/
# Without the packages that draw charts, which are half of the download.
RUN sed -Ei '/^(contourpy|fonttools|kiwisolver|matplotlib|numpy|pillow)==/,/[^\\]$/d' /tmp/hlab.txt \
 && python3 -m venv /tmp/hlab \
 && pip install --no-cache-dir --no-compile --no-deps --require-hashes -r /tmp/hlab.txt
# hlab adds a folder "seed", with what its own cache already holds. The steps verify all of it.
COPY --chown=hadoop:hadoop locks/pydoop.txt seed* /opt/lab/cache/
COPY locks/*.json locks/*.txt locks/
COPY locks/hadoop2 locks/hadoop2
COPY locks/hadoop3 locks/hadoop3
COPY src/hadoop_lab/__init__.py src/hadoop_lab/assets.py src/hadoop_lab/errors.py \
     src/hadoop_lab/output.py src/hadoop_lab/
COPY src/hadoop_lab/task/compiled src/hadoop_lab/task/compiled
COPY src/hadoop_lab/cluster/base src/hadoop_lab/cluster/base
COPY src/hadoop_lab/cluster/install src/hadoop_lab/cluster/install
ARG HADOOP
ENV HLAB_HADOOP=$HADOOP INSTALL="import os, sys; from hadoop_lab.cluster.install import steps; \
[steps.ensure(steps.Cache(release=os.environ['HLAB_HADOOP']), name) for name in sys.argv[1:]]"
RUN python -c "$INSTALL" runtime jars wheels packages \
 && cd /opt/lab/cache/runtime-* && rm -rf src.zip demo sample

FROM installed AS trimmed
RUN cd /opt/lab/cache && rm -rf downloads pip pydoop.txt scratch wheels-*

# The add-ons, such as --build-arg WITH="spark hive".
FROM installed AS added
ARG WITH=""
COPY --chown=hadoop:hadoop locks/pydoop.txt added-seed* /opt/lab/cache/
COPY locks locks
COPY java java
RUN python -c "$INSTALL" $WITH && mkdir /tmp/made \
 && find /opt/lab/cache -maxdepth 1 -name 'add-on-*' -exec mv -t /tmp/made {} +

FROM installed AS provisioned
COPY java java
RUN python -c "$INSTALL" java
COPY locks locks
COPY add-ons add-ons
COPY jobs jobs
COPY hadoop-conf hadoop-conf
COPY ansible ansible
COPY docker docker
COPY src src
# The build may share the host's network, and so gets ports of its own. Each start plans afresh.
RUN ansible-playbook --skip-tags start -e hlab_port_offset=14321 -e hlab_hadoop="$HLAB_HADOOP" ansible/site.yml \
 && : > "$HLAB_HOME/hadoop-lab.json" \
 && mkdir -pm 700 "$HLAB_HOME/hdfs" /tmp/made/cache \
 && cp -a /opt/lab/cache/java-* /tmp/made/cache \
 && cp -a /opt/lab/kit "$HLAB_HOME" /tmp/made \
 && "$HLAB_HOME/runtime/bin/python" -m compileall -q -s /tmp/made -p /opt/lab /tmp/made/kit/src

FROM base
ARG HADOOP
COPY --from=trimmed --chown=hadoop:hadoop /opt/lab/cache /opt/lab/cache
COPY --from=added --chown=hadoop:hadoop /tmp/made /opt/lab/cache
ENV HADOOP_HOME=$HLAB_HOME/hadoop JAVA_HOME=$HLAB_HOME/runtime/jdk
ENV HADOOP_CONF_DIR=$HADOOP_HOME/etc/hadoop HDFSCLI_CONFIG=$HADOOP_HOME/etc/hdfscli.cfg \
    PATH=$HADOOP_HOME/bin:$HADOOP_HOME/sbin:$JAVA_HOME/bin:$HLAB_HOME/python/bin:$PATH:$HLAB_HOME/kit/bin \
    PYTHONHASHSEED=0 HLAB_IN_CONTAINER=1 HLAB_HADOOP=$HADOOP
USER hadoop
WORKDIR /home/hadoop
EXPOSE 8042 8088 9864 9868 9870 19888 50070 50075 50090
HEALTHCHECK --interval=10s --start-period=3m CMD ["python", "-Im", "hadoop_lab.cluster.forms.docker.readiness"]
ENTRYPOINT ["tini", "--", "python", "-Im", "hadoop_lab.cluster.forms.docker.entrypoint"]
CMD ["node"]
COPY --from=provisioned --chown=hadoop:hadoop /tmp/made /opt/lab
VOLUME /opt/lab/home/hdfs
