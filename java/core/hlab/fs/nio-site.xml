<?xml version="1.0" encoding="UTF-8"?>
<!-- Added by LocalFiles.install, in the kit's own JVMs only. -->
<configuration>
  <property>
    <name>fs.file.impl</name>
    <value>hlab.fs.LocalFiles</value>
  </property>
  <property>
    <name>fs.AbstractFileSystem.file.impl</name>
    <value>hlab.fs.LocalContextFiles</value>
  </property>
</configuration>
