---
hadoop_install_steps:
  runtime: Fetch and link JDK 8 and Python 3.11
  jars: Fetch Hadoop's jars
  wheels: Build Pydoop
  packages: Install Pydoop into the runtime
  java: Compile the kit's Java
  bundle: Write the bundle for the other hosts
# Named by host, since hosts may share a home folder.
hadoop_install_arrival: "{{ hlab_plan.cache }}/arriving-{{ hlab_plan.address }}"
