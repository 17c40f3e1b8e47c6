<testsuite name="Mocha Tests" tests="4" failures="0" errors="1" skipped="1" timestamp="Wed, 30 Dec 2026 06:59:06 GMT" time="0.066">
<testcase classname="calc" name="doubles" file="/project/js/m/calc.js" time="0.061"/>
<testcase classname="calc add" name="adds" file="/project/js/m/calc.js" time="0.001"><failure>-1 == 5

      + expected - actual

      --1
      +5
      
AssertionError [ERR_ASSERTION]: -1 == 5
    at Context.&#x3C;anonymous&#x3E; (m/calc.js:5:29)
    at process.processImmediate (node:internal/timers:483:21)</failure></testcase>
<testcase classname="calc add" name="adds zero" file="/project/js/m/calc.js" time="0.001"/>
<testcase classname="calc add" name="joins" file="/project/js/m/calc.js" time="0"><skipped/></testcase>
</testsuite>
