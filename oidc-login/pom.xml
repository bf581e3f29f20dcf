<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>io.pinwatch</groupId>
    <artifactId>pinwatch</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>oidc-login</artifactId>
  <description>Log-in through OpenID Connect, for the services that people use. pinwatch up goes without.</description>

  <properties>
    <test.logging>-Djava.util.logging.manager=org.jboss.logmanager.LogManager</test.logging>
  </properties>

  <dependencies>
    <dependency>
      <groupId>io.pinwatch</groupId>
      <artifactId>service-base</artifactId>
    </dependency>
    <dependency>
      <groupId>io.quarkus</groupId>
      <artifactId>quarkus-oidc</artifactId>
    </dependency>
  </dependencies>
</project>
