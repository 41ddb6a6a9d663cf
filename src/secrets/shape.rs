//! Tells a value that could be a credential from a placeholder, a reference or a word.

const STAND_INS: &[&str] = &[
    "example", "placeholder", "redacted", "changeme", "change-me", "change_me", "dummy", "sample", "your-", "your_",
    "yourkey", "yourtoken", "yourpass", "yourapi", "-here", "_here", "notreal", "not-a-real", "not_a_real", "replace",
    "xxxxx", "deadbeef",
];

/// Whether `value` was typed to look like a credential: marked as an example, repeated, or a keyboard run.
pub(super) fn is_filler(value: &str) -> bool {
    let lower = value.to_ascii_lowercase();
    let bytes = lower.as_bytes();
    let mut counts = [0_usize; 256];
    for byte in bytes {
        counts[usize::from(*byte)] += 1;
    }
    let commonest = counts.iter().max().copied().unwrap_or(0);
    let distinct = counts.iter().filter(|count| **count > 0).count();
    let ascending = |run: &[u8]| run.windows(2).all(|pair| pair[1] == pair[0].wrapping_add(1));
    let counts_in_pairs = |run: &[u8]| run.windows(3).all(|three| three[2] == three[0].wrapping_add(1));
    STAND_INS.iter().any(|mark| lower.contains(mark))
        || ["fake", "FAKE", "Fake", "mock", "MOCK"].iter().any(|mark| value.contains(mark))
        || commonest * 2 > bytes.len()
        || (bytes.len() >= 16 && distinct <= 6)
        || bytes.windows(8).any(ascending)
        || bytes.windows(12).any(counts_in_pairs)
        || lower.contains("abc123")
        || lower.contains("a1b2c3d4")
}

/// Whether `value` is plain words, such as a branch or a function name.
pub(super) fn is_lowercase_words(value: &str) -> bool {
    let letters = value.bytes().filter(u8::is_ascii_lowercase).count();
    let vowels = value.bytes().filter(|byte| b"aeiouy".contains(byte)).count();
    !value.bytes().any(|byte| byte.is_ascii_uppercase())
        && digit_changes(value) <= 2
        && vowels * 4 >= letters
        && letters * 2 > value.len()
}

/// Whether `value` is words in any case, as a name or a title is.
pub(super) fn is_words(value: &str) -> bool {
    let is_word = |part: &str| {
        let letters = part.trim_end_matches(|letter: char| letter.is_ascii_digit());
        let vowels = letters.bytes().filter(|byte| b"aeiouyAEIOUY".contains(byte)).count();
        let capitals = letters.bytes().filter(u8::is_ascii_uppercase).count();
        letters.bytes().all(|byte| byte.is_ascii_alphabetic())
            && vowels * 4 >= letters.len()
            && (capitals * 4 <= letters.len() + 1 || (capitals == letters.len() && capitals <= 14))
            && part.len() <= letters.len() + 8
    };
    let parts = || value.split(|letter: char| !letter.is_ascii_alphanumeric());
    let (in_words, all) = (parts().filter(|part| is_word(part)).map(str::len), parts().map(str::len));
    in_words.sum::<usize>() * 4 >= all.sum::<usize>() * 3
}

fn digit_changes(value: &str) -> usize {
    let changes = |pair: &&[u8]| {
        pair.iter().all(u8::is_ascii_alphanumeric) && pair[0].is_ascii_digit() != pair[1].is_ascii_digit()
    };
    value.as_bytes().windows(2).filter(changes).count()
}

pub(super) fn is_hex(value: &str) -> bool {
    !value.is_empty() && value.bytes().all(|byte| byte.is_ascii_hexdigit())
}

pub(super) fn is_uuid(value: &str) -> bool {
    value.len() == 36 && value.split('-').map(|part| is_hex(part).then_some(part.len())).eq([8, 4, 4, 4, 12].map(Some))
}

/// Whether `value` looks generated: letters and digits, or cases, alternate far more often than in a name.
pub(super) fn is_random(value: &str) -> bool {
    let count = |test: fn(&u8) -> bool| value.bytes().filter(test).count();
    let (upper, lower, digits) =
        (count(u8::is_ascii_uppercase), count(u8::is_ascii_lowercase), count(u8::is_ascii_digit));
    let (letters, changes) = (upper + lower, digit_changes(value));
    let humps =
        value.as_bytes().windows(2).filter(|pair| pair[0].is_ascii_lowercase() && pair[1].is_ascii_uppercase()).count();
    let vowels = count(|byte| b"aeiouAEIOU".contains(byte));
    let longest_part = value.split(|letter: char| !letter.is_ascii_alphanumeric()).map(str::len).max().unwrap_or(0);
    letters > 0
        && longest_part >= 8
        && ((is_hex(value) && digits > 0)
            || (changes >= 3 && (changes + humps) * 4 >= letters + digits)
            || (humps >= 2 && upper * 10 >= letters * 3 && lower * 5 >= letters && vowels * 3 <= letters)
            || (longest_part >= 20 && changes >= 3 && vowels * 3 <= letters))
}

/// Whether `value` points at a secret instead of being one: a variable, a template, code, a path or an elision.
pub(super) fn is_reference(value: &str) -> bool {
    let is_name = |part: &str| {
        part.starts_with(|letter: char| letter.is_ascii_alphabetic() || letter == '_')
            && part.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"_-".contains(&byte))
    };
    let is_plain_name = |part: &str| is_name(part) && !is_random(part);
    let is_call = value.find(['(', '[', '<']).is_some_and(|open| {
        let callee = value[..open].trim_end_matches('!');
        callee.split(['.', ':']).all(|part| part.is_empty() || is_plain_name(part))
            && (value.ends_with([')', ']', '>', '(']) || !callee.contains(|letter: char| letter.is_ascii_digit()))
    });
    let is_variable = value.strip_prefix(['$', '%', '@', '&', ':', '*']).is_some_and(|name| {
        let name = name.trim_end_matches('%');
        name.split([':', '.', '/']).all(is_plain_name)
            && (name.contains('_')
                || !name.contains(|letter: char| letter.is_ascii_digit())
                || !name.contains(char::is_lowercase))
    });
    let is_path = (value.starts_with(['/', '~', '.']) || value.contains(['/', '\\']))
        && value.split(['/', '\\', '.', '~', ':', '#']).all(|part| !is_random(part))
        && !value.contains(['!', '$', '%', '^', '&', '+']);
    let is_constant = value.contains('_') && !value.contains(char::is_lowercase) && is_plain_name(value);
    let is_password_hash = ["$2a$", "$2b$", "$2y$", "$argon2", "$6$", "$5$", "$pbkdf2", "sha256:", "ENC["]
        .iter()
        .any(|mark| value.starts_with(mark));
    value.starts_with(['<', '{', '[', '('])
        || ["${", "$(", "{{", "#{", "%(", "...", "…", "***", "•", "://", "=>", "->"]
            .iter()
            .any(|mark| value.contains(mark))
        || (value.contains(['.', ':'])
            && value
                .trim_end_matches(['!', '?'])
                .split(['.', ':', '?', '@'])
                .all(|part| part.is_empty() || is_plain_name(part) || part.bytes().all(|byte| byte.is_ascii_digit()))
            && !value.ends_with(|letter: char| letter.is_ascii_digit() && value.contains('@')))
        || is_call
        || value.split_once('#').is_some_and(|(kind, number)| {
            ["pr", "gh", "issue", "bug"].contains(&kind.to_lowercase().as_str()) && is_hex(number)
        })
        || is_variable
        || is_path
        || is_constant
        || is_password_hash
}

/// Names of algorithms and products, and the throwaway passwords of local set-ups.
fn is_commonplace(value: &str) -> bool {
    const STEMS: &[&str] = &[
        "argon", "bcrypt", "scrypt", "pbkdf", "sha", "md", "aes", "hmac", "base", "utf", "oauth", "rsa", "ed", "hs",
        "rs", "scram", "ascii", "fido", "uint", "int", "varchar", "password", "passw", "pass", "p", "pwd", "secret",
        "admin", "root", "secure", "user", "guest", "postgres", "postgresql", "mysql", "redis", "mongo", "minio",
        "minioadmin", "neo", "dev", "demo", "local", "foo", "bar", "qwerty", "hunter", "letmein", "temp", "default",
        "token", "key", "v",
    ];
    let lower = value.to_ascii_lowercase();
    let stem = lower
        .trim_start_matches(|letter: char| !letter.is_ascii_alphabetic())
        .split(|letter: char| !letter.is_ascii_alphabetic())
        .next()
        .unwrap_or("");
    let is_known = STEMS.contains(&stem)
        && (stem.len() > 3 || lower.contains("ssw0rd") || !value.contains(['!', '@', '#', '$', '%', '^', '&', '*']));
    let is_throwaway = lower.split(|letter: char| !letter.is_ascii_alphabetic()).any(|word| word.starts_with("test"))
        || value.contains("Test")
        || ["password", "passw0rd", "passphrase", "pass123", "secret123"].iter().any(|mark| lower.contains(mark));
    is_throwaway || (is_known && !(value.len() >= 12 && is_random(value)))
}

/// Whether `value` could be a password that someone chose or generated.
/// `assigned` says that syntax, not a sentence, makes it one, so less evidence is needed.
pub(super) fn is_password(value: &str, assigned: bool) -> bool {
    if !(7..=256).contains(&value.len())
        || !value.is_ascii()
        || value.contains(char::is_whitespace)
        || is_filler(value)
        || is_reference(value)
        || is_commonplace(value)
    {
        return false;
    }
    let has = |test: fn(&u8) -> bool| value.as_bytes().iter().any(test);
    let (upper, lower, digit) = (has(u8::is_ascii_uppercase), has(u8::is_ascii_lowercase), has(u8::is_ascii_digit));
    let is_symbol = |letter: char| "!@#$%^&*?~".contains(letter);
    let inner_symbol = value.trim_end_matches(['!', '?']).contains(is_symbol);
    let is_phrase = value.contains(['-', '_']) && !(upper && lower && assigned);
    let starts_as_name = value.starts_with(|letter: char| letter.is_ascii_lowercase()) && upper && !assigned;
    is_random(value)
        || ((upper || lower) && digit && value.contains(is_symbol))
        || (upper && lower && inner_symbol)
        || (upper && lower && digit && !is_phrase && !starts_as_name)
        || (assigned && (upper || lower) && digit && value.len() >= 8 && !is_phrase)
}

/// Four or more unrelated words, as a password manager makes them. A phrase has small words between them.
pub(super) fn is_passphrase(value: &str) -> bool {
    let is_word = |word: &str| {
        word.len() >= 4
            && word.bytes().all(|byte| byte.is_ascii_lowercase())
            && !["from", "with", "your", "here", "must", "password", "secret", "vault"].contains(&word)
    };
    value.split('-').count() >= 4
        && value.split('-').all(is_word)
        && !is_filler(value)
        && value != "correct-horse-battery-staple"
}

/// Letters only, with the case changing more often than in a name.
pub(super) fn is_jumble(value: &str) -> bool {
    let changes =
        value.as_bytes().windows(2).filter(|pair| pair[0].is_ascii_uppercase() != pair[1].is_ascii_uppercase()).count();
    value.len() >= 10
        && value.bytes().all(|byte| byte.is_ascii_alphabetic())
        && changes >= 3
        && !is_filler(value)
        && !is_commonplace(value)
        && !value.to_lowercase().contains("secret")
}

/// Whether `value` could be a generated key or token.
pub(super) fn is_token(value: &str) -> bool {
    value.len() >= 16
        && value.is_ascii()
        && !value.contains(char::is_whitespace)
        && !is_filler(value)
        && !is_reference(value)
        && is_random(value)
}

/// How much a value says for itself that it is a password.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Strength {
    /// Capitalised words and a number, which a name can be too.
    Chosen,
    /// Letters and digits at random, which an id can be too.
    Generated,
    /// Letters, digits and a symbol, which little else is.
    Symbolic,
}

/// An address, a version, an issue's number, a query and a pattern have symbols too.
fn has_symbols_as_syntax(value: &str) -> bool {
    let ending = value.rsplit_once('.').map(|(_, ending)| ending);
    let is_address = ending.is_some_and(|it| it.chars().all(char::is_alphabetic) || it.chars().all(char::is_numeric));
    let is_query = value.contains('=') && value.contains(['&', '?']) && !is_random(value);
    let is_pattern = ["a-z", "A-Z", "0-9", "**"].iter().any(|part| value.contains(part));
    let is_numbered =
        value.split_once('#').is_some_and(|(kind, number)| !kind.contains(char::is_uppercase) && is_hex(number));
    let is_anchor = value.starts_with('#') && value.contains('-') && !value.contains(char::is_uppercase);
    is_address || is_query || is_pattern || is_numbered || is_anchor
}

pub(super) fn strength(value: &str) -> Option<Strength> {
    let has = |test: fn(&u8) -> bool| value.as_bytes().iter().any(test);
    if !(8..=64).contains(&value.len()) || !has(u8::is_ascii_alphabetic) || !is_password(value, true) {
        return None;
    }
    let (is_mixed, has_digit) = (has(u8::is_ascii_uppercase) && has(u8::is_ascii_lowercase), has(u8::is_ascii_digit));
    let is_plain = |marks: &[u8]| value.bytes().all(|byte| byte.is_ascii_alphanumeric() || marks.contains(&byte));
    let number = value.bytes().rev().take_while(u8::is_ascii_digit).count();
    if value.contains(['!', '@', '#', '$', '%', '^', '&', '*']) {
        (is_plain(b"!@#$%^&*?~_-+=.") && !has_symbols_as_syntax(value) && (has_digit || is_random(value)))
            .then_some(Strength::Symbolic)
    } else if is_mixed && is_plain(b"") && value.len() >= 12 && is_random(value) {
        Some(Strength::Generated)
    } else {
        let is_capitalised = value.starts_with(|letter: char| letter.is_ascii_uppercase());
        (is_mixed && is_capitalised && is_plain(b"_-") && value.len() >= 10 && number >= 2).then_some(Strength::Chosen)
    }
}
