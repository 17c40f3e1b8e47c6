<?xml version="1.0" encoding="UTF-8"?>
<testsuite xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance" xsi:noNamespaceSchemaLocation="https://maven.apache.org/surefire/maven-surefire-plugin/xsd/surefire-test-report-3.0.xsd" version="3.0" name="calc.CalcTest" time="0.21" tests="4" errors="0" skipped="1" failures="1">
  <properties/>
  <testcase name="addsZero" classname="calc.CalcTest" time="0.037"/>
  <testcase name="adds" classname="calc.CalcTest" time="0.022">
    <failure message="expected: &lt;5&gt; but was: &lt;-1&gt;" type="org.opentest4j.AssertionFailedError"><![CDATA[org.opentest4j.AssertionFailedError: expected: <5> but was: <-1>
	at calc.CalcTest.adds(CalcTest.java:6)
]]></failure>
  </testcase>
  <testcase name="joins" classname="calc.CalcTest" time="0.0">
    <skipped message="void calc.CalcTest.joins() is @Disabled"/>
  </testcase>
  <testcase name="doubles(int)[1]" classname="calc.CalcTest" time="0.028"/>
</testsuite>