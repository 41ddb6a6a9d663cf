//! The fuzz targets' bodies. Each panics if a promise is broken, whatever the input.

use std::rc::Rc;

use crate::agents::patch;
use crate::config::{Config, Policy};
use crate::diagnostic::Safety;
use crate::engine::{self, Findings};
use crate::kind::Kind;
use crate::model::log::{self, Log, merge};
use crate::model::{Document, File, NoRepository, Project};
use crate::output::{self, Format};
use crate::source::Source;

/// Takes one input.
pub type Target = fn(&[u8]);

/// Every target, by name.
pub const TARGETS: [(&str, Target); 5] =
    [("parsers", parsers), ("matcher", matcher), ("fixer", fixer), ("merger", merger), ("patches", patches)];

const FILES: [(&str, Kind); 12] = [
    (".harness/bridge.md", Kind::Bridge),
    ("progress.md", Kind::Progress),
    ("state/decision-log.md", Kind::Decisions),
    ("state/handoff_latest.md", Kind::Handoff),
    ("state/handoff_archive/a.md", Kind::Archive),
    ("state/rejection_log.json", Kind::Rejections),
    ("state/known-issues.md", Kind::KnownIssues),
    ("state/async_tasks.yaml", Kind::Ledger),
    ("tasks.json", Kind::Tasks),
    ("init.sh", Kind::InitScript),
    ("wiki/a.md", Kind::WikiPage),
    ("wiki/log.md", Kind::Log),
];

/// The input cut at form feeds. A missing part repeats the first.
fn versions<const N: usize>(data: &[u8]) -> [Rc<Document>; N] {
    let parts: Vec<&[u8]> = data.splitn(N, |byte| *byte == b'\x0C').collect();
    std::array::from_fn(|at| Document::new(Source::decode(parts.get(at).unwrap_or(&parts[0]).to_vec()), &Rc::default()))
}

fn parsers(data: &[u8]) {
    let [document] = versions(data);
    assert!(document.source.to_bytes() == data, "a file must be written back as it was read");
    let files = FILES.map(|(path, kind)| File::new(path, kind, None, Some(document.clone())));
    let outcome = engine::check(&Project::new(files.into(), &NoRepository), &Policy::default(), Findings::All);
    let shown = anstream::adapter::strip_str(&output::render(&outcome, Format::Human)).to_string()
        + &output::render(&outcome, Format::Concise);
    assert!(!shown.contains(['\x1b', '\x07', '\r']), "file text must not control the terminal");
    _ = Config::parse("config", document.text());
}

fn matcher(data: &[u8]) {
    let [old, added] = versions(data);
    for kind in [Kind::Progress, Kind::Decisions, Kind::Log] {
        let before = Log::parse(&old, kind);
        assert!(
            before.blocks.iter().map(|block| &old.text()[block.span]).collect::<String>() == old.text(),
            "blocks must cover the log"
        );
        assert!(log::all_survive(&before, &before), "an unchanged log loses nothing");
        log::compare(&before, &Log::parse(&added, kind), kind == Kind::Log);
    }
}

fn fixer(data: &[u8]) {
    let [before, now] = versions(data);
    let policy = Policy::default();
    for (path, kind) in &FILES[..6] {
        let mut project =
            Project::new(vec![File::new(path, *kind, Some(before.clone()), Some(now.clone()))], &NoRepository);
        output::render(&engine::check(&project, &policy, Findings::New), Format::Human);
        for safety in [Safety::Safe, Safety::Unsafe] {
            engine::fix(&mut project, &policy, safety, |_| true);
            assert!(
                engine::fix(&mut project, &policy, safety, |_| true).files.is_empty(),
                "a second fix must change nothing"
            );
        }
    }
}

fn merger(data: &[u8]) {
    let [base, ours, theirs] = versions(data);
    for path in ["progress.md", "decision-log.md"] {
        let merged = merge::merge_file([&base, &ours, &theirs], path, 7).text;
        for line in ours
            .text()
            .split(['\n', '\r'])
            .chain(theirs.text().split(['\n', '\r']))
            .map(str::trim)
            .filter(|line| !base.text().contains(line))
        {
            assert!(merged.contains(line), "a line that either side added must survive a merge");
        }
    }
}

fn patches(data: &[u8]) {
    let [text, patch] = versions(data);
    for (_, file) in patch::read(&format!("{}\n*** Update File: a\n{}", patch::BEGIN, patch.text())) {
        if let patch::FilePatch::Update { hunks, .. } = file {
            patch::apply(text.text(), &hunks);
        }
    }
}

#[test]
fn every_input_that_once_failed_now_passes() {
    let finds: Vec<_> = std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fuzz/finds"))
        .unwrap()
        .map(|entry| entry.unwrap().path())
        .collect();
    assert!(!finds.is_empty());
    for find in finds {
        TARGETS.iter().for_each(|(_, target)| target(&std::fs::read(&find).unwrap()));
    }
}
