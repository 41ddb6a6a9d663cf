//! The records of Claude Code and Codex transcripts.

use std::collections::VecDeque;

use jiff::Timestamp;
use serde_json::Value;

use super::digest::{Digest, Event, clip};
use crate::agents::patch;
use crate::model::bridge::Progress;

/// How many tool calls may be waiting for their result.
const MOST_WAITING: usize = 256;

pub(super) fn time_of(record: &Value) -> Option<Timestamp> {
    crate::time::instant(record["timestamp"].as_str()?)
}

pub(super) fn items(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

/// What a person typed. Text that the agent's own program injects opens with a tag or a bracket.
pub(super) fn request(content: &Value) -> Option<Event> {
    let parts = content.as_str().into_iter().chain(items(content).iter().filter_map(|part| part["text"].as_str()));
    let typed: Vec<String> = parts
        .map(str::trim)
        .filter(|text| !text.is_empty() && !text.starts_with('<') && !text.starts_with("[Request interrupted"))
        .take(4)
        .map(clip)
        .collect();
    (!typed.is_empty()).then(|| Event::Request(typed.join("\n")))
}

fn command_line(command: &Value) -> Option<String> {
    let words: Vec<&str> = items(command).iter().filter_map(Value::as_str).collect();
    match words[..] {
        [] => command.as_str().map(clip),
        [_, "-lc" | "-c", script] => Some(clip(script)),
        _ => Some(clip(&words.join(" "))),
    }
}

/// What a tool call means if it succeeds, and what if it fails.
#[derive(Default)]
pub(super) struct ToolCall {
    pub on_success: Vec<Event>,
    pub on_failure: Option<Event>,
}

pub(super) fn tool_call(name: &str, input: &Value) -> ToolCall {
    let command = command_line(&input["command"]).or_else(|| command_line(&input["cmd"]));
    let patch_text =
        input
            .as_str()
            .or(input["input"].as_str())
            .or(input["command"].as_str())
            .or(items(&input["command"]).last().and_then(Value::as_str));
    let mut on_success: Vec<Event> = patch_text
        .filter(|text| text.contains(patch::BEGIN))
        .map(patch::paths)
        .unwrap_or_default()
        .into_iter()
        .map(Event::Edit)
        .collect();
    let todo = |item: &Value| {
        let progress = match item["status"].as_str()? {
            "completed" => Progress::Done,
            "in_progress" => Progress::Started,
            "cancelled" => return None,
            _ => Progress::Pending,
        };
        Some((progress, clip(["content", "step", "description"].iter().find_map(|key| item[key].as_str())?)))
    };
    match name {
        "Write" | "Edit" | "MultiEdit" | "NotebookEdit" | "write_file" | "replace" => on_success.extend(
            input["file_path"].as_str().or(input["notebook_path"].as_str()).map(|path| Event::Edit(clip(path))),
        ),
        "TodoWrite" | "write_todos" | "update_plan" => on_success.push(Event::Todos(
            items(&input["todos"]).iter().chain(items(&input["plan"])).filter_map(todo).take(64).collect(),
        )),
        _ => {}
    }
    ToolCall { on_failure: command.filter(|_| on_success.is_empty()).map(Event::FailedCommand), on_success }
}

/// Whether a shell tool's output names an exit code other than 0.
pub(super) fn reports_failure(output: &str) -> bool {
    let ends = [
        &output[..output.floor_char_boundary(300)],
        &output[output.ceil_char_boundary(output.len().saturating_sub(300))..],
    ];
    let code = |text: &str| {
        ["Exit code: ", "Exit Code: ", "exited with code ", "\"exit_code\":"]
            .iter()
            .find_map(|label| Some(crate::time::number(text.split_once(label)?.1.trim_start()).0))
    };
    ends.into_iter().find_map(code).is_some_and(|code| code != 0)
        || ends[0].starts_with("apply_patch verification failed")
}

#[derive(Default)]
pub(super) struct Records {
    waiting: VecDeque<(String, Option<Timestamp>, ToolCall)>,
    /// Codex's current layout repeats every turn in the older one, so only one of them is read.
    has_items: bool,
}

impl Records {
    /// Returns whether the record is of a known type.
    pub fn read(&mut self, record: &Value, digest: &mut Digest) -> bool {
        let time = time_of(record);
        match record["type"].as_str().unwrap_or_default() {
            _ if ["isMeta", "isSidechain", "isCompactSummary", "isApiErrorMessage"]
                .iter()
                .any(|flag| record[flag] == true) => {}
            speaker @ ("user" | "assistant") => self.claude(speaker, &record["message"]["content"], time, digest),
            "event_msg" | "response_item" => self.codex(&record["payload"], time, digest),
            "session_meta" | "turn_context" | "compacted" | "summary" | "system" | "file-history-snapshot" => {}
            _ => return false,
        }
        true
    }

    fn claude(&mut self, speaker: &str, content: &Value, time: Option<Timestamp>, digest: &mut Digest) {
        request(content).filter(|_| speaker == "user").into_iter().for_each(|event| digest.add(time, event));
        for block in items(content) {
            match block["type"].as_str() {
                Some("tool_use") => self.start(
                    &block["id"],
                    time,
                    tool_call(block["name"].as_str().unwrap_or_default(), &block["input"]),
                    digest,
                ),
                Some("tool_result") => self.end(&block["tool_use_id"], block["is_error"] == true, digest),
                _ => {}
            }
        }
    }

    fn codex(&mut self, payload: &Value, time: Option<Timestamp>, digest: &mut Digest) {
        let (item, name) = (&payload["item"], payload["name"].as_str().unwrap_or_default());
        let events: Vec<Event> = match (payload["type"].as_str().unwrap_or_default(), item["type"].as_str()) {
            ("item_completed", Some(kind @ ("UserMessage" | "FileChange" | "CommandExecution"))) => {
                if !std::mem::replace(&mut self.has_items, true) && kind == "UserMessage" {
                    self.waiting.clear();
                    digest.restart();
                }
                let has_failed = item["exit_code"].as_i64().is_some_and(|code| code != 0);
                let changes = item["changes"]
                    .as_object()
                    .filter(|_| item["status"].as_str().is_none_or(|status| status.eq_ignore_ascii_case("completed")));
                let edits = changes.into_iter().flatten().map(|(path, _)| Event::Edit(clip(path)));
                edits
                    .chain(request(&item["content"]))
                    .chain(command_line(&item["command"]).filter(|_| has_failed).map(Event::FailedCommand))
                    .collect()
            }
            _ if self.has_items && name != "update_plan" => Vec::new(),
            ("user_message", _) => Vec::from_iter(request(&payload["message"])),
            ("function_call" | "custom_tool_call", _) => {
                let arguments = payload["arguments"].as_str().and_then(|text| serde_json::from_str::<Value>(text).ok());
                return self.start(
                    &payload["call_id"],
                    time,
                    tool_call(name, arguments.as_ref().unwrap_or(&payload["input"])),
                    digest,
                );
            }
            ("function_call_output" | "custom_tool_call_output", _) => {
                return self.end(&payload["call_id"], payload["output"].as_str().is_some_and(reports_failure), digest);
            }
            _ => Vec::new(),
        };
        events.into_iter().for_each(|event| digest.add(time, event));
    }

    fn start(&mut self, id: &Value, time: Option<Timestamp>, mut call: ToolCall, digest: &mut Digest) {
        // A later to-do list must not be overtaken by an earlier one whose result never came.
        call.on_success
            .extract_if(.., |event| matches!(event, Event::Todos(_)))
            .for_each(|event| digest.add(time, event));
        self.waiting.push_back((clip(id.as_str().unwrap_or_default()), time, call));
        if self.waiting.len() > MOST_WAITING {
            self.settle(0, false, digest);
        }
    }

    fn end(&mut self, id: &Value, has_failed: bool, digest: &mut Digest) {
        if let Some(at) = self.waiting.iter().rposition(|(waiting, ..)| id == waiting) {
            self.settle(at, has_failed, digest);
        }
    }

    fn settle(&mut self, at: usize, has_failed: bool, digest: &mut Digest) {
        let Some((_, time, call)) = self.waiting.remove(at) else { return };
        if has_failed { Vec::from_iter(call.on_failure) } else { call.on_success }
            .into_iter()
            .for_each(|event| digest.add(time, event));
    }

    /// A session that died mid-call may well have made the edit.
    pub fn finish(mut self, digest: &mut Digest) {
        while !self.waiting.is_empty() {
            self.settle(0, false, digest);
        }
    }
}
