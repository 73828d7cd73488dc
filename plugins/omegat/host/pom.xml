<?xml version="1.0" encoding="UTF-8"?>
<!-- OmegaT 5.8 with its libraries, for the tests: mvn dependency:copy-dependencies -->
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <groupId>org.termwise</groupId>
  <artifactId>omegat-host</artifactId>
  <version>1</version>
  <dependencies>
    <dependency>
      <groupId>org.omegat</groupId>
      <artifactId>omegat</artifactId>
      <version>5.8.0</version>
      <!-- The tests need no grammar checker, SSH or scripts. -->
      <exclusions>
        <exclusion>
          <groupId>org.languagetool</groupId>
          <artifactId>language-all</artifactId>
        </exclusion>
        <exclusion>
          <groupId>com.kohlschutter.junixsocket</groupId>
          <artifactId>*</artifactId>
        </exclusion>
        <exclusion>
          <groupId>org.codehaus.groovy</groupId>
          <artifactId>groovy-all</artifactId>
        </exclusion>
      </exclusions>
    </dependency>
  </dependencies>
</project>
