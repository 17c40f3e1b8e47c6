<?xml version="1.0" encoding="UTF-8"?>
<testsuite name="(empty)"
	tests="5"
	failures="1"
	disabled="1"
	skipped="1"
	hostname=""
	time="0"
	timestamp="2026-12-30T06:58:59"
	>
	<testcase name="adds" classname="adds" time="0.00119018" status="fail">
		<failure message=""/>
		<system-out></system-out>
	</testcase>
	<testcase name="adds_zero" classname="adds_zero" time="0.0010042" status="run">
		<system-out></system-out>
	</testcase>
	<testcase name="doubles a number" classname="doubles a number" time="0.000873662" status="run">
		<system-out></system-out>
	</testcase>
	<testcase name="joins" classname="joins" time="0" status="disabled">
		<system-out>Disabled</system-out>
	</testcase>
	<testcase name="later" classname="later" time="0.00094737" status="notrun">
		<skipped message="SKIP_RETURN_CODE=77"/>
		<system-out></system-out>
	</testcase>
</testsuite>
