<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>io.flotilla</groupId>
    <artifactId>flotilla</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>
  <artifactId>load</artifactId>
  <description>The load driver: paces records into any client, and times them.</description>
  <dependencies>
    <dependency>
      <groupId>org.hdrhistogram</groupId>
      <artifactId>HdrHistogram</artifactId>
    </dependency>
  </dependencies>
</project>
