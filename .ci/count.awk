# Adds up the closing lines of unittest, Check and .ci/lint in the stages' logs. A stage that
# failed with no failed test counts as one failure, and one that passed with no tests as one pass.

function number_after(label) {
    return match($0, label "[0-9]+") ? substr($0, RSTART + length(label), RLENGTH) + 0 : 0
}

function tally(total, bad, left_out) {
    if (bad > total - left_out) # unittest counts each failed subtest
        bad = total - left_out
    stage_passed += total - bad - left_out
    stage_failed += bad
    skipped += left_out
}

/^Ran [0-9]+ tests? in / { ran = $2 }

ran && /^(OK|FAILED)( \(.*\))?$/ {
    sub(/expected failures=[0-9]+/, "")
    tally(ran, number_after("failures=") + number_after("errors="), number_after("skipped="))
    ran = 0
}

/^[0-9]+%: Checks: / {
    tally(number_after("Checks: "), number_after("Failures: ") + number_after("Errors: "), 0)
}

/^linter [^ ]+: (ok|FAILED)$/ { tally(1, $3 == "FAILED", 0) }

/^stage [^ ]+: (ok|FAILED) after / {
    if ($3 == "FAILED" ? !stage_failed : !stage_passed)
        tally(1, $3 == "FAILED", 0)
    passed += stage_passed
    failed += stage_failed
    stage_passed = stage_failed = 0
}

END {
    if (skipped)
        print "Tests skipped: " skipped
    printf "%d passed, %d failed\n", passed, failed
    exit failed || !passed
}
