---
# ansible-galaxy takes nothing from above the folder that it is given. So the checkout's top folder
# links to this file and to the roles, plug-ins and playbooks: built or cloned from there, the
# collection holds the whole kit. The links are to files, as 2.14 makes a linked folder an empty one.
namespace: hadoop_lab
name: kit
version: 0.1.0
description: Real Hadoop for a lab, with HDFS, YARN and Pydoop, on one machine or on SSH hosts
readme: README.md
authors: [hadoop-lab]
license: [Apache-2.0]
tags: [application, linux]
build_ignore: [".*", "*/.*", build, dist, docs, scripts/devtools, tests]
