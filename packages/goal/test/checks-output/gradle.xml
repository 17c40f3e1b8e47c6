<?xml version="1.0" encoding="UTF-8"?>
<testsuite name="calc.CalcTest" tests="4" skipped="1" failures="1" errors="0" timestamp="2026-12-30T06:59:16.299Z" hostname="host" time="0.26">
  <properties/>
  <testcase name="addsZero()" classname="calc.CalcTest" time="0.033"/>
  <testcase name="adds()" classname="calc.CalcTest" time="0.028">
    <failure message="org.opentest4j.AssertionFailedError: expected: &lt;5&gt; but was: &lt;-1&gt;" type="org.opentest4j.AssertionFailedError">org.opentest4j.AssertionFailedError: expected: &lt;5&gt; but was: &lt;-1&gt;
	at calc.CalcTest.adds(CalcTest.java:6)
</failure>
  </testcase>
  <testcase name="joins()" classname="calc.CalcTest" time="0.001">
    <skipped/>
  </testcase>
  <testcase name="[1] 1" classname="calc.CalcTest" time="0.061"/>
  <system-out><![CDATA[]]></system-out>
  <system-err><![CDATA[]]></system-err>
</testsuite>
