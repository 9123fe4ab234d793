<?xml version="1.0" encoding="UTF-8"?>
<testsuite name="ostraka" tests="3" failures="1" errors="1" time="4.000">
  <properties>
    <property name="ostraka.format" value="1"/>
    <property name="ostraka.shard.index" value="0"/>
    <property name="ostraka.shard.count" value="1"/>
    <property name="ostraka.process.0" value="worker=0 first=0 cases=2"/>
    <property name="ostraka.cost.class.m.C" value="seconds=1.5 times=1"/>
  </properties>
  <testcase classname="m.C" name="a &amp; b" time="1.5"><failure type="E" message="no">no</failure>
    <rerunFailure type="E"><stackTrace><![CDATA[again]]></stackTrace></rerunFailure></testcase>
  <testcase classname="m.C" name="c" time="0.5" status="notrun"><skipped type="not-run"/></testcase>
  <testcase classname="m.D" name="d" time="2"><system-out>[[ATTACHMENT|out/log]]
</system-out></testcase>
  <error message="outside"/>
</testsuite>
