<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>rpcbench</groupId>
    <artifactId>rpcbench-parent</artifactId>
    <version>0.1.0</version>
    <relativePath>../../pom.xml</relativePath>
  </parent>
  <artifactId>rpcbench-runner</artifactId>
  <description>Carries out a plan on hosts</description>

  <properties>
    <!-- Later modules wait for these tests, so two classes run at once, and the longest start first. -->
    <forkCount>2</forkCount>
    <surefire.runOrder>reversealphabetical</surefire.runOrder>
  </properties>

  <dependencies>
    <dependency>
      <groupId>rpcbench</groupId>
      <artifactId>rpcbench-agent</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>rpcbench</groupId>
      <artifactId>rpcbench-analysis</artifactId>
      <version>${project.version}</version>
    </dependency>
  </dependencies>
</project>
