<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>io.pinwatch</groupId>
    <artifactId>pinwatch</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>report</artifactId>
  <description>Reads reports into runs, and renders runs as text, HTML, CSV and JSON.</description>

  <dependencies>
    <dependency>
      <groupId>io.pinwatch</groupId>
      <artifactId>core</artifactId>
    </dependency>
  </dependencies>
</project>
