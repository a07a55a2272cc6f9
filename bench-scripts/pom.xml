<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>rpcbench</groupId>
    <artifactId>rpcbench-parent</artifactId>
    <version>0.1.0</version>
  </parent>
  <artifactId>rpcbench-bench-scripts</artifactId>
  <description>The programs behind the scripts that measure rpcbench itself</description>

  <dependencies>
    <dependency>
      <groupId>rpcbench</groupId>
      <artifactId>rpcbench-provider</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>rpcbench</groupId>
      <artifactId>rpcbench-client</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>rpcbench</groupId>
      <artifactId>rpcbench-agent</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>org.hipparchus</groupId>
      <artifactId>hipparchus-stat</artifactId>
      <version>4.1</version>
    </dependency>
  </dependencies>
</project>
