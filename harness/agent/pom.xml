<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>rpcbench</groupId>
    <artifactId>rpcbench-parent</artifactId>
    <version>0.1.0</version>
    <relativePath>../../pom.xml</relativePath>
  </parent>
  <artifactId>rpcbench-agent</artifactId>
  <description>Starts, samples and stops one host's processes, and runs its drivers</description>

  <properties>
    <!-- Later modules wait for these tests, so two classes run at once. -->
    <forkCount>2</forkCount>
  </properties>

  <dependencies>
    <dependency>
      <groupId>rpcbench</groupId>
      <artifactId>rpcbench-load</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>com.github.oshi</groupId>
      <artifactId>oshi-core</artifactId>
      <version>7.5.0</version>
    </dependency>
    <dependency>
      <groupId>org.hawkular.agent</groupId>
      <artifactId>prometheus-scraper</artifactId>
      <version>0.23.0.Final</version>
      <exclusions>
        <!-- Only its binary format needs these. -->
        <exclusion>
          <groupId>io.prometheus.client</groupId>
          <artifactId>model</artifactId>
        </exclusion>
      </exclusions>
    </dependency>
    <dependency>
      <groupId>rpcbench</groupId>
      <artifactId>rpcbench-provider</artifactId>
      <version>${project.version}</version>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-jar-plugin</artifactId>
        <configuration>
          <archive>
            <manifestEntries>
              <!-- These are added to the class path. dist/assembly.xml gives them their names. -->
              <Class-Path>jackson-core-2.jar jackson-databind-2.jar</Class-Path>
            </manifestEntries>
          </archive>
        </configuration>
      </plugin>
    </plugins>
  </build>
</project>
