---
# The checkout's top folder links to this file, and to the roles, plug-ins and playbooks. Built or
# installed from there, the collection holds the whole kit: ansible-galaxy takes nothing from above
# the folder that it is given.
namespace: hadoop_lab
name: kit
version: 0.1.0
description: Real Hadoop for a lab, with HDFS, YARN and Pydoop, on one machine or on SSH hosts
readme: README.md
authors: [hadoop-lab]
license: [Apache-2.0]
tags: [application, linux]
build_ignore: [".*", "*/.*", build, dist, docs, scripts/devtools, tests]
