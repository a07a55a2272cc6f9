<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>rpcbench</groupId>
    <artifactId>rpcbench-parent</artifactId>
    <version>0.1.0</version>
  </parent>
  <artifactId>rpcbench-client</artifactId>
  <description>The ways to call a provider</description>

  <properties>
    <leak-detection>paranoid</leak-detection>
  </properties>

  <dependencies>
    <dependency>
      <groupId>rpcbench</groupId>
      <artifactId>rpcbench-wire</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>rpcbench</groupId>
      <artifactId>rpcbench-process</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>org.apache.commons</groupId>
      <artifactId>commons-pool2</artifactId>
    </dependency>
    <dependency>
      <groupId>rpcbench</groupId>
      <artifactId>rpcbench-provider</artifactId>
      <version>${project.version}</version>
      <scope>test</scope>
    </dependency>
  </dependencies>
</project>
