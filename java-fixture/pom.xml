<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0"
         xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>
  <groupId>fixture</groupId>
  <artifactId>java-fixture</artifactId>
  <version>1</version>
  <description>Spring Boot apps that the Go library is compared with. Choose a release with -Pboot-3.5 or the like.</description>

  <properties>
    <project.build.sourceEncoding>UTF-8</project.build.sourceEncoding>
    <maven.compiler.release>17</maven.compiler.release>
    <maven.compiler.parameters>true</maven.compiler.parameters>
    <maven.compiler.proc>none</maven.compiler.proc>
    <servlet.package>jakarta.servlet</servlet.package>
    <out>${project.basedir}/target/${boot.version}</out>
  </properties>

  <dependencyManagement>
    <dependencies>
      <dependency>
        <groupId>org.springframework.boot</groupId>
        <artifactId>spring-boot-dependencies</artifactId>
        <version>${boot.version}</version>
        <type>pom</type>
        <scope>import</scope>
      </dependency>
    </dependencies>
  </dependencyManagement>

  <dependencies>
    <dependency>
      <groupId>org.springframework.boot</groupId>
      <artifactId>spring-boot-starter-web</artifactId>
    </dependency>
    <dependency>
      <groupId>org.springframework.boot</groupId>
      <artifactId>spring-boot-starter-security</artifactId>
    </dependency>
    <dependency>
      <groupId>org.springframework.boot</groupId>
      <artifactId>spring-boot-starter-data-redis</artifactId>
    </dependency>
    <dependency>
      <groupId>org.springframework.session</groupId>
      <artifactId>spring-session-data-redis</artifactId>
    </dependency>
    <!-- Only fixture.logins runs with these. Their mere presence would change the other apps' beans and JSON. -->
    <dependency>
      <groupId>org.springframework.security</groupId>
      <artifactId>spring-security-oauth2-client</artifactId>
      <scope>provided</scope>
    </dependency>
    <dependency>
      <groupId>org.springframework.security</groupId>
      <artifactId>spring-security-oauth2-jose</artifactId>
      <scope>provided</scope>
    </dependency>
    <dependency>
      <groupId>org.springframework.security</groupId>
      <artifactId>spring-security-ldap</artifactId>
      <scope>provided</scope>
    </dependency>
    <dependency>
      <groupId>com.unboundid</groupId>
      <artifactId>unboundid-ldapsdk</artifactId>
      <scope>provided</scope>
    </dependency>
  </dependencies>

  <profiles>
    <profile>
      <id>boot-2.1</id>
      <properties>
        <boot.version>2.1.18.RELEASE</boot.version>
        <maven.compiler.release>8</maven.compiler.release>
        <servlet.package>javax.servlet</servlet.package>
        <sources>all/** until-2.1/** until-2.7/** until-3/**</sources>
      </properties>
    </profile>
    <profile>
      <id>boot-2.7</id>
      <properties>
        <boot.version>2.7.18</boot.version>
        <servlet.package>javax.servlet</servlet.package>
        <sources>all/** since-2.7/** until-2.7/** until-3/**</sources>
      </properties>
    </profile>
    <profile>
      <id>boot-3.5</id>
      <properties>
        <boot.version>3.5.16</boot.version>
        <sources>all/** since-2.7/** since-3/** until-3/**</sources>
      </properties>
      <dependencies>
        <!-- Only fixture.reactive runs with this. -->
        <dependency>
          <groupId>org.springframework.boot</groupId>
          <artifactId>spring-boot-starter-webflux</artifactId>
          <scope>provided</scope>
        </dependency>
      </dependencies>
    </profile>
    <profile>
      <id>boot-4.2</id>
      <properties>
        <boot.version>4.2.0</boot.version>
        <sources>all/** since-2.7/** since-3/** since-4/**</sources>
      </properties>
      <dependencies>
        <dependency>
          <groupId>org.springframework.boot</groupId>
          <artifactId>spring-boot-starter-session-data-redis</artifactId>
        </dependency>
        <dependency>
          <groupId>org.springframework.boot</groupId>
          <artifactId>spring-boot-starter-webflux</artifactId>
          <scope>provided</scope>
          <!-- Maven would put these on every app's class path. -->
          <exclusions>
            <exclusion><groupId>io.netty</groupId><artifactId>netty-codec-native-quic</artifactId></exclusion>
            <exclusion><groupId>io.netty</groupId><artifactId>netty-resolver-dns-native-macos</artifactId></exclusion>
            <exclusion><groupId>io.netty</groupId><artifactId>netty-transport-native-epoll</artifactId></exclusion>
          </exclusions>
        </dependency>
        <dependency>
          <groupId>io.netty</groupId>
          <artifactId>netty-codec-classes-quic</artifactId>
          <scope>provided</scope>
        </dependency>
      </dependencies>
    </profile>
  </profiles>

  <build>
    <directory>${out}</directory>
    <sourceDirectory>${out}/sources</sourceDirectory>
    <plugins>
      <plugin>
        <!-- Gathers this release's source directories, and renames the servlet API for Boot 2. -->
        <artifactId>maven-antrun-plugin</artifactId>
        <version>3.1.0</version>
        <executions>
          <execution>
            <phase>generate-sources</phase>
            <goals><goal>run</goal></goals>
            <configuration>
              <target>
                <delete dir="${out}/sources"/>
                <copy todir="${out}/sources" encoding="UTF-8">
                  <fileset dir="${project.basedir}/src" includes="${sources}"/>
                  <cutdirsmapper dirs="1"/>
                  <filterchain>
                    <replacestring from="jakarta.servlet" to="${servlet.package}"/>
                  </filterchain>
                </copy>
                <pathconvert property="jars" refid="maven.runtime.classpath">
                  <globmapper from="*.jar" to="*.jar"/>
                </pathconvert>
                <echo file="${out}/classpath" message="${jars}"/>
                <pathconvert property="all.jars" refid="maven.compile.classpath">
                  <globmapper from="*.jar" to="*.jar"/>
                </pathconvert>
                <echo file="${out}/classes/fixture/classpath" message="${all.jars}"/>
              </target>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <artifactId>maven-resources-plugin</artifactId>
        <version>3.3.1</version>
      </plugin>
      <plugin>
        <artifactId>maven-compiler-plugin</artifactId>
        <version>3.13.0</version>
      </plugin>
    </plugins>
  </build>
</project>
