use crate::model::queue::{Queue, Task};
use crate::rules::prelude::*;
use foldhash::HashSet;

pub(crate) static RULE: Rule = Rule {
    name: "tasks-removed",
    severity: Severity::Warning,
    group: Group::History,
    summary: "An unfinished task vanished from the queue.",
    why: "Deleting a task looks the same as finishing it. Finished tasks may be cleared away.",
    fixes: Fixes::None,
    example: Example {
        path: "tasks.json",
        before: Some(r#"[{"id": 1, "status": "done"}, {"id": 2, "status": "pending"}]"#),
        bad: r#"[{"id": 1, "status": "done"}]"#,
        good: r#"[{"id": 1, "status": "done"}, {"id": 2, "status": "cancelled"}]"#,
    },
    check: Check::File(check),
};

fn check(subject: &Subject, report: &mut Report) {
    let Subject { file, document, .. } = subject;
    if !file.class.is_queue() {
        return;
    }
    let tasks = |document| Queue::read(document, &file.class).map(|queue| queue.tasks);
    for (version, parent) in file.changed_parents() {
        let (Some(now), Some(before)) =
            (if file.now.is_some() { tasks(document) } else { Some(Vec::new()) }, tasks(parent))
        else {
            continue;
        };
        // What the merge base had, a branch may have removed on its own account.
        let inherited = file.past.ancestor.as_deref().and_then(tasks).unwrap_or_default();
        let keys: HashSet<_> = now.iter().chain(&inherited).filter_map(Task::key).collect();
        let titles: HashSet<&str> = now.iter().filter_map(Task::title).collect();
        let is_gone = |task: &&Task| {
            !task.is_finished()
                && task.key().is_some_and(|key| !keys.contains(&key))
                && !task.title().is_some_and(|title| titles.contains(title))
        };
        let gone: Vec<&Task> = before.iter().filter(is_gone).collect();
        let Some(first) = gone.first() else { continue };
        let others = if gone.len() > 1 { format!(" and {}", count(gone.len() - 1, "other")) } else { String::new() };
        report
            .at(subject.top(), format!("unfinished work left the queue: {}{others}", QueueChange::name(parent, first)))
            .related(version, first.anchor(), "it was here")
            .help("Put it back. If it will not be done, set its status to \"cancelled\" and say why.")
            .identity("")
            .task(first.id.as_deref().filter(|_| gone.len() == 1));
    }
}

#[test]
fn finished_tasks_may_go_and_a_task_may_be_renumbered() {
    RULE.change(r#"[{"id": 1, "status": "done"}, {"id": 2, "title": "WebP"}]"#, r#"[{"id": 7, "title": "WebP"}]"#)
        .is_silent();
}
