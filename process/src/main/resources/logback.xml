<configuration>
  <appender name="stderr" class="ch.qos.logback.core.ConsoleAppender">
    <target>System.err</target>
    <filter class="rpcbench.process.service.LogThrottle"/>
    <encoder>
      <pattern>%d{HH:mm:ss.SSS} %-5level %logger{0}: %.-500msg%replace( [%ex{0}]){'\R| \[\]', ''}%nopex%n</pattern>
    </encoder>
  </appender>
  <logger name="org.apache.dubbo" level="ERROR"/>
  <!-- A registry that cannot be reached is reported once, by whoever asked it. -->
  <logger name="org.apache.zookeeper" level="OFF"/>
  <logger name="org.apache.curator" level="OFF"/>
  <logger name="com.alibaba.nacos" level="OFF"/>
  <logger name="org.apache.dubbo.configcenter" level="OFF"/>
  <logger name="oshi" level="ERROR"/>
  <root level="WARN">
    <appender-ref ref="stderr"/>
  </root>
</configuration>
