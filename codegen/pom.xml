<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.braid</groupId>
    <artifactId>braid-parent</artifactId>
    <version>0.3.0</version>
  </parent>

  <artifactId>braid-codegen</artifactId>
  <description>Writes the JDBC methods that only forward, while the driver compiles.</description>

  <dependencies>
    <dependency>
      <groupId>com.palantir.javapoet</groupId>
      <artifactId>javapoet</artifactId>
      <version>0.23.0</version>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-compiler-plugin</artifactId>
        <configuration>
          <!-- Or the compiler would look for the processor that it is about to compile. -->
          <proc>none</proc>
        </configuration>
      </plugin>
    </plugins>
  </build>
</project>
