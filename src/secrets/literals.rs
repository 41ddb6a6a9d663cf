//! Finds a few hundred short strings in a text, in any ASCII case.
//!
//! An automaton for them takes longer to build than an everyday commit takes to check. These tables cost nothing.

use crate::source::Span;

/// How many leading bytes the tables test.
const DEPTH: usize = 3;
const BUCKETS: usize = u64::BITS as usize;

pub(super) struct Literals {
    /// For each of the first bytes and each value of it, the buckets that have such a string.
    buckets_with: [[u64; 256]; DEPTH],
    /// Each string with its index, sorted so that a bucket's strings start alike.
    sorted: Vec<(&'static str, usize)>,
    /// Where each bucket starts in `sorted`, and where the last ends.
    starts: Vec<usize>,
}

impl Literals {
    pub fn new(literals: impl Iterator<Item = &'static str>) -> Self {
        let mut sorted: Vec<(&str, usize)> = literals.zip(0..).collect();
        sorted.sort_by_cached_key(|(literal, _)| {
            let start = std::array::from_fn::<_, DEPTH, _>(|at| literal.as_bytes().get(at).map(u8::to_ascii_lowercase));
            (literal.len() >= DEPTH, start)
        });
        // A short string lets any byte follow it, so it has a bucket to itself.
        let short = sorted.partition_point(|(literal, _)| literal.len() < DEPTH).min(BUCKETS / 2);
        let size = (sorted.len() - short).div_ceil(BUCKETS - short).max(1);
        let starts: Vec<usize> = (0..short).chain((short..sorted.len()).step_by(size)).chain([sorted.len()]).collect();
        let mut buckets_with = [[0; 256]; DEPTH];
        for (bucket, bounds) in starts.windows(2).enumerate() {
            for (literal, _) in &sorted[bounds[0]..bounds[1]] {
                for (at, table) in buckets_with.iter_mut().enumerate() {
                    match literal.as_bytes().get(at) {
                        Some(byte) => [byte.to_ascii_lowercase(), byte.to_ascii_uppercase()]
                            .into_iter()
                            .for_each(|byte| table[usize::from(byte)] |= 1 << bucket),
                        None => table.iter_mut().for_each(|buckets| *buckets |= 1 << bucket),
                    }
                }
            }
        }
        Self { buckets_with, sorted, starts }
    }

    /// Calls `visit` with the place and index of each occurrence, in order.
    /// One that starts in the last two bytes is not seen.
    pub fn find(&self, text: &str, mut visit: impl FnMut(Span, usize)) {
        let [first, second, third] = &self.buckets_with;
        for (at, bytes) in text.as_bytes().windows(DEPTH).enumerate() {
            let mut buckets =
                first[usize::from(bytes[0])] & second[usize::from(bytes[1])] & third[usize::from(bytes[2])];
            while buckets != 0 {
                let bucket = buckets.trailing_zeros() as usize;
                for (literal, index) in &self.sorted[self.starts[bucket]..self.starts[bucket + 1]] {
                    if text
                        .as_bytes()
                        .get(at..at + literal.len())
                        .is_some_and(|found| found.eq_ignore_ascii_case(literal.as_bytes()))
                    {
                        visit(Span::new(at, at + literal.len()), *index);
                    }
                }
                buckets &= buckets - 1;
            }
        }
    }
}

#[test]
fn overlapping_short_and_foreign_strings_are_all_found() {
    let mut found = Vec::new();
    Literals::new(["password", "pass", "SK", "密码"].into_iter())
        .find("PassWord ask 密码.", |span, index| found.push((span.start, index)));
    found.sort_unstable();
    assert_eq!(found, [(0, 0), (0, 1), (10, 2), (13, 3)]);
}
