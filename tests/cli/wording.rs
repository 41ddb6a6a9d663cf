//! What people read, whole. After a deliberate change, run `INSTA_UPDATE=always cargo test` and review the diff.

use insta::assert_snapshot;

use crate::scratch::*;

/// Each command with its output and exit code. Commit ids and today's date vary, so they are replaced.
fn transcript(scratch: &Scratch, commands: &[&str]) -> String {
    let run = |arguments: &&str| {
        let Output { code, stdout, stderr } = scratch.run(arguments);
        format!("$ harness-lint {arguments}\n{stdout}{stderr}[exit {code}]\n")
    };
    let mut text = commands.iter().map(run).collect::<Vec<_>>().join("\n");
    for line in scratch.try_git("log --format='%H %cs'").stdout.lines() {
        let (id, date) = line.split_once(' ').unwrap();
        text = text.replace(&format!("{} {date}", &id[..10]), "COMMIT DATE");
        text = [40, 10, 9, 8, 7].iter().fold(text, |text, length| text.replace(&id[..*length], "COMMIT"));
    }
    text.replace(scratch.root.to_str().unwrap(), "ROOT")
}

#[test]
fn findings_in_each_format() {
    let scratch = Scratch::empty();
    scratch.copy(&project_file("examples/broken"), "");
    let formats = ["", "--format concise", "--format github", "--format gitlab", "--format json"];
    assert_snapshot!(transcript(&scratch, &formats));
}

#[test]
fn a_loss_and_its_repair() {
    let scratch = Scratch::new();
    scratch.lose_an_entry();
    scratch.edit("state/decision-log.md", "Decision: ", "Decision: Never ");
    scratch.prepend(21, &format!("Pushed with {}", token()));
    assert_snapshot!(transcript(&scratch, &["", "--diff", "--fix --format concise"]));
}

#[test]
fn an_audit() {
    let scratch = Scratch::new();
    scratch.lose_an_entry();
    scratch.commit();
    assert_snapshot!(transcript(&scratch, &["audit"]));
}

#[test]
fn a_brief() {
    assert_snapshot!(transcript(&Scratch::folder().with_examples(), &["resume"]));
}

#[test]
fn setting_up_and_leaving() {
    let commands = ["", "init tasks", "init state --agent cursor", "install --git --agent codex --mcp", "uninstall"];
    assert_snapshot!(transcript(&Scratch::empty(), &commands));
}

#[test]
fn a_slip_in_the_config() {
    let scratch = Scratch::empty();
    scratch.write(".harness-lint.yaml", "conventions:\n  - name: notes\n    files: [{path: notes.md, role: logs}]\n");
    assert_snapshot!(transcript(&scratch, &[""]));
}

#[test]
fn the_guard_refusing_a_write() {
    let scratch = Scratch::new();
    let write = serde_json::json!({"file_path": "progress.md", "content": "# Progress\n"});
    let call = serde_json::json!({"hook_event_name": "PreToolUse", "tool_name": "Write", "tool_input": write});
    let reply = scratch.pipe("harness-lint hook claude", &call.to_string()).json();
    assert_snapshot!(reply["hookSpecificOutput"]["permissionDecisionReason"].as_str().unwrap());
}
