//! Whether shell commands can fail. They are read, never run.

use super::verdict::Detection;

/// The words of one simple command, and the operator that follows it.
struct Command<'a> {
    text: &'a str,
    then: &'a str,
}

/// Splits at `;`, `&&`, `||`, `|` and line ends outside quotes. `None` if a quote is left open.
fn split(script: &str) -> Option<Vec<Command<'_>>> {
    let (mut commands, mut start, mut at, mut quote) = (Vec::new(), 0, 0, None);
    let bytes = script.as_bytes();
    while at < bytes.len() {
        let mut length = 1;
        match (quote, bytes[at]) {
            (None | Some(b'"'), b'\\') => length = 2,
            (Some(open), byte) => quote = Some(open).filter(|_| byte != open),
            (None, byte @ (b'"' | b'\'')) => quote = Some(byte),
            (None, b'#') if at == 0 || bytes[at - 1].is_ascii_whitespace() => {
                length = script[at..].find('\n').unwrap_or(script.len() - at);
                commands.push(Command { text: script[start..at].trim(), then: "\n" });
                start = at + length;
            }
            (None, _) => {
                if let Some(then) = ["&&", "||", "|", ";", "\n"]
                    .into_iter()
                    .find(|operator| bytes[at..].starts_with(operator.as_bytes()))
                {
                    commands.push(Command { text: script[start..at].trim(), then });
                    length = then.len();
                    start = at + length;
                }
            }
        }
        at += length;
    }
    commands.push(Command { text: script[start..].trim(), then: "" });
    commands.retain(|command| !command.text.is_empty());
    quote.is_none().then_some(commands)
}

fn always_succeeds(command: &str) -> bool {
    let mut words = command.trim_start_matches(['(', '{', ' ']).trim_end_matches([')', '}', ' ']).split_whitespace();
    match (words.next(), words.next()) {
        (Some("true" | ":" | "/bin/true" | "pwd" | "date") | None, None) | (Some("exit"), Some("0")) => true,
        (Some("sh" | "bash" | "python" | "python3" | "node"), Some("-c" | "-e")) => {
            let code = words.collect::<Vec<_>>().join(" ").replace(['"', '\''], "").to_lowercase();
            ["true", "pass", "exit 0", "exit(0)", "process.exit(0)", "print(ok)", "console.log(ok)", "echo ok"]
                .contains(&code.as_str())
        }
        (Some("sleep"), Some(_)) => words.next().is_none(),
        // Printing a variable or another command's result shows something that a reader can judge.
        (Some("echo" | "printf"), _) => !command.contains(['$', '`']),
        _ => false,
    }
}

/// Why a check passes whatever the state of the work.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Trivial {
    ChecksNothing,
    HidesFailure,
}

pub(crate) fn trivial(check: &str) -> Option<Detection<Trivial>> {
    judge(check).map(Detection::certain)
}

fn judge(check: &str) -> Option<Trivial> {
    let check = check.trim();
    let quoted = check
        .strip_prefix("Run ")
        .unwrap_or(check)
        .trim_end_matches('.')
        .strip_prefix('`')
        .and_then(|rest| rest.strip_suffix('`'));
    let commands = split(quoted.unwrap_or(check))?;
    let is_sentence =
        |command: &Command| command.text.split_whitespace().count() > 5 && !command.text.ends_with(['"', '\'']);
    if commands.iter().any(is_sentence) && commands.len() == 1
        || check.contains('`') && quoted.is_none_or(|inner| inner.contains('`'))
    {
        return None;
    }
    match commands.as_slice() {
        [] => None,
        all if all.iter().all(|command| always_succeeds(command.text)) => Some(Trivial::ChecksNothing),
        // `test && echo PASS || echo FAIL` exits with 0, but it tells its reader which happened.
        [.., before, last]
            if always_succeeds(last.text)
                && !last.text.starts_with("echo")
                && !last.text.starts_with("printf")
                && (before.then == "||" || before.then == ";") =>
        {
            Some(Trivial::HidesFailure)
        }
        [_, last]
            if commands[0].then == "||"
                && always_succeeds(last.text)
                && ["ok", "done", "pass", "passed"].contains(
                    &last.text.trim_start_matches("echo").trim_matches([' ', '"', '\'']).to_lowercase().as_str(),
                ) =>
        {
            Some(Trivial::HidesFailure)
        }
        _ => None,
    }
}

/// Why a script exits with 0 whatever happens in it. Its branches and functions are not followed.
pub(crate) fn trivial_script(script: &str) -> Option<Detection<Trivial>> {
    let commands = split(script)?;
    let prints = |command: &Command| always_succeeds(command.text) || command.text.starts_with("echo ");
    let has_flag_e = |line: &str| {
        line.split_whitespace()
            .any(|word| word == "errexit" || (word.starts_with('-') && !word.starts_with("--") && word.contains('e')))
    };
    let stops_on_error = script.lines().next().is_some_and(|line| line.starts_with("#!") && has_flag_e(line))
        || commands.iter().any(|command| command.text.starts_with("set ") && has_flag_e(command.text));
    let exits_with_error = commands.iter().any(|command| {
        command.text.split_once("exit ").is_some_and(|(_, code)| !code.starts_with('0'))
            || command.text.starts_with("exec ")
    });
    let is_excused = |at: usize| commands[at].then == "||" && commands.get(at + 1).is_some_and(prints);
    let checks_something = (0..commands.len())
        .any(|at| !prints(&commands[at]) && !commands[at].text.starts_with("set ") && !is_excused(at));
    let last_list = commands.iter().rev().enumerate().take_while(|(at, command)| *at == 0 || command.then == "&&");
    let ends_in_success = last_list.into_iter().all(|(_, command)| prints(command));
    match (exits_with_error, checks_something) {
        (true, _) => None,
        (false, false) => Some(Detection::certain(Trivial::ChecksNothing)),
        (false, true) => (!stops_on_error && ends_in_success).then_some(Detection::likely(Trivial::HidesFailure)),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn checks_that_cannot_fail() {
        for check in [
            "true", "echo ok", "echo 'all good' && exit 0", "`true`", "bash -c 'true'", "npm test || true",
            "make check; exit 0", "pytest || :", "npm test || echo ok",
        ] {
            assert!(trivial(check).is_some(), "{check}");
        }
    }

    #[test]
    fn checks_that_can() {
        for check in [
            "echo hi | app | grep HI",
            "rm x || true; npm test",
            "test -f a && echo ok",
            "grep -q 'a || true' ci.sh",
            "t && echo PASS || echo FAIL",
            "echo $VERSION",
            "echo server replies with the text it was sent",
        ] {
            assert_eq!(trivial(check), None, "{check}");
        }
    }

    #[test]
    fn scripts() {
        for script in ["#!/bin/sh\necho ready\n", "npm test\necho done\n", "set -e\nnpm test || true\n", ""] {
            assert!(trivial_script(script).is_some(), "{script}");
        }
        for script in [
            "set -euo pipefail\nnpm test\necho done\n",
            "npm test # it's last\n",
            "npm test || exit 1\necho ok\n",
            "#!/bin/sh -e\nmake\necho ok\n",
            "make && echo ok\n",
        ] {
            assert!(trivial_script(script).is_none(), "{script}");
        }
    }
}
