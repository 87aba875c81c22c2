"""Saved reports of `weir check`, written by hand so that a test can say anything in them."""

import json

# Markup of every format that a report or an alert is written in.
AWKWARD = (
    'é <b>&amp;"q" ]]> `t` **s** [l](x) {0} 100%0A a,b::c '
    "<!channel> @team | \\n\n::error::no\x1b[0m"
)


def finding(rule="compatibility", severity="error", **more):
    return {
        "rule": rule,
        "severity": severity,
        "file": "SCHEMASTORE/kafka/default/orders-value/v2/schema.avsc",
        "line": 7,
        "subject": "orders-value",
        "version": 2,
        "field": "amount",
        "message": "It has no default.",
        "exemption": None,
    } | more


def proposal(subject="orders-value", **more):
    return {
        "subject": subject,
        "version": 2,
        "previous_version": 1,
        "file": "schema.avsc",
        "diff": "@@ -1 +1 @@\n-old\n+new\n",
    } | more


def save(folder, findings=(), proposals=(), **more):
    path = folder / "report.json"
    report = {"head": "1a2b3c4d5e" * 4, "findings": [*findings], "proposals": [*proposals]}
    path.write_text(json.dumps(report | more, indent=1))
    return path
