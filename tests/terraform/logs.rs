//! What `TF_LOG` and an error tell of a request.

use itertools::Itertools;
use serde_json::json;

use crate::support;
use crate::terraform::harness::Case;
use crate::terraform::hcl::*;

on_samples!(each_attempt_is_a_line_of_the_log);
fn each_attempt_is_a_line_of_the_log(case: Case) {
    case.write(&identity());
    case.arm.fault(json!({ "method": "PUT", "status": 429, "times": 2, "headers": { "x-ms-request-id": "slow" } }));
    let ran = support::run(case.command().env("TF_LOG_PROVIDER", "DEBUG").args(["apply", "-auto-approve"])).exits(0);
    let request = format!("PUT {}{}?api-version=", case.arm.url(), identity_id("contoso1"));
    let lines = ran.stderr.lines().filter(|line| line.contains(&request)).collect_vec();
    let expected = ["status=429 retries=0", "status=429 retries=1", "status=201 retries=2"];
    assert!(lines.len() == 3 && lines.iter().zip(expected).all(|(line, part)| line.contains(part)), "{lines:#?}");
    assert!(lines[0].contains(" request_id=slow correlation_id="), "{}", lines[0]);
    assert!(ran.stderr.contains("/oauth2/v2.0/token status=200 retries=0"), "{}", ran.stderr);
}

on_samples!(errors_have_azures_ids);
fn errors_have_azures_ids(case: Case) {
    let headers = json!({ "x-ms-request-id": "r1", "x-ms-correlation-request-id": "c1" });
    case.arm.fault(json!({ "method": "PUT", "status": 400, "headers": headers }));
    let refused = case.apply_fails(&namespace(""));
    assert!(refused.contains("Request ID: r1 Correlation ID: c1"), "{refused}");

    case.arm.fault(json!({ "method": "PUT", "operation": { "statuses": ["Failed"] } }));
    let failed = case.apply_fails(&namespace(""));
    assert!(failed.contains("but then failed") && failed.contains("Correlation ID: "), "{failed}");
}
