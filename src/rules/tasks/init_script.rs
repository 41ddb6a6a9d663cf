use crate::detect::shell::{Trivial, trivial_script};
use crate::rules::prelude::*;

pub(crate) static RULE: Rule = Rule {
    name: "init-script",
    severity: Severity::Warning,
    group: Group::Content,
    summary: "The queue's `init.sh` cannot fail, or has CRLF line ends.",
    why: "Each session runs it to learn whether the project is healthy. The script is read, never run.",
    fixes: Fixes::None,
    example: Example {
        path: "init.sh",
        before: None,
        bad: indoc! {"
            #!/bin/bash
            npm test
            echo ready
        "},
        good: indoc! {"
            #!/bin/bash
            set -euo pipefail
            npm test
            echo ready
        "},
    },
    check: Check::Merged(check),
};

fn check(subject: &Subject, report: &mut Report) {
    if subject.file.class.format != Format::Script {
        return;
    }
    if subject.text().contains("\r\n") {
        report
            .at(subject.top(), "the script has CRLF line ends, which bash reads as part of each command")
            .help("Save it with LF line ends, and add `*.sh text eol=lf` to `.gitattributes`.")
            .identity("");
    } else if let Some(trivial) = trivial_script(subject.text()) {
        report
            .at(subject.top(), "the script succeeds whatever happens in it")
            .label(match trivial.evidence {
                Trivial::ChecksNothing => "nothing in it can fail",
                Trivial::HidesFailure => "it goes on after a failure",
            })
            .certainty(trivial.certainty)
            .help("Put `set -euo pipefail` at the top, and run a real check, such as the tests, without `|| true`.")
            .identity("");
    }
}

#[test]
fn an_explicit_exit_will_do_but_crlf_will_not() {
    RULE.on("npm test || exit 1\necho ready\n").is_silent();
    RULE.on("set -e\r\nnpm test\r\n").says("CRLF");
}
