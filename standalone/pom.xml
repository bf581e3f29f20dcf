<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>io.pinwatch</groupId>
    <artifactId>pinwatch</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>standalone</artifactId>
  <description>The services, a Kafka broker and a collector in one process, for pinwatch up. Wiring only.</description>

  <dependencies>
    <dependency>
      <groupId>io.pinwatch</groupId>
      <artifactId>ingest-service</artifactId>
    </dependency>
    <dependency>
      <groupId>io.pinwatch</groupId>
      <artifactId>analysis-service</artifactId>
    </dependency>
    <dependency>
      <groupId>io.pinwatch</groupId>
      <artifactId>alert-service</artifactId>
    </dependency>
    <dependency>
      <groupId>io.pinwatch</groupId>
      <artifactId>collector</artifactId>
    </dependency>
    <dependency>
      <groupId>info.picocli</groupId>
      <artifactId>picocli</artifactId>
    </dependency>
    <dependency>
      <groupId>org.apache.kafka</groupId>
      <artifactId>kafka_2.13</artifactId>
    </dependency>
    <dependency>
      <groupId>org.apache.kafka</groupId>
      <artifactId>kafka-server</artifactId>
      <version>${kafka.version}</version>
    </dependency>
    <dependency>
      <groupId>org.apache.kafka</groupId>
      <artifactId>kafka-server-common</artifactId>
      <version>${kafka.version}</version>
    </dependency>
    <dependency>
      <groupId>org.apache.kafka</groupId>
      <artifactId>kafka-metadata</artifactId>
      <version>${kafka.version}</version>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <groupId>io.quarkus</groupId>
        <artifactId>quarkus-maven-plugin</artifactId>
        <configuration>
          <skip>false</skip>
        </configuration>
      </plugin>
    </plugins>
  </build>
</project>
