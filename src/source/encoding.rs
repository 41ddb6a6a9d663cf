use std::borrow::Cow;

use super::MAX_FILE_BYTES;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
enum Encoding {
    #[default]
    Utf8,
    Utf8WithBom,
    Utf16Le,
    Utf16Be,
}

/// Why a file is not plain text.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Defect {
    /// Text, but for this byte at this offset, and perhaps later ones.
    StrayByte {
        offset: usize,
        byte: u8,
    },
    Binary,
    Utf16WithoutBom,
    BrokenUtf16,
    /// Not read. `id` is the git object id of the content, when known.
    TooLarge {
        id: Option<String>,
    },
    /// Not read, for this reason.
    Refused(String),
}

/// A file's decoded content.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Source {
    /// Without a BOM. CRLF is kept, so that bytes outside an edit never change.
    pub text: String,
    pub defect: Option<Defect>,
    encoding: Encoding,
    /// Lines ended in a lone CR, which `text` has as LF.
    cr_only: bool,
    /// The content as found, when `text` cannot reproduce it.
    raw: Option<Vec<u8>>,
}

impl Source {
    pub fn decode(mut bytes: Vec<u8>) -> Self {
        if bytes.len() as u64 > MAX_FILE_BYTES {
            return Self::unread(Defect::TooLarge { id: None });
        }
        match bytes.as_slice() {
            [0xFF, 0xFE, ..] => return Self::from_utf16(bytes, Encoding::Utf16Le, u16::from_le_bytes),
            [0xFE, 0xFF, ..] => return Self::from_utf16(bytes, Encoding::Utf16Be, u16::from_be_bytes),
            _ => {}
        }
        let first_nul = memchr::memchr(0, &bytes);
        if first_nul.is_some() && bytes.iter().filter(|byte| **byte < b'\t').count() * 50 > bytes.len() {
            let ascii_pairs = bytes.chunks_exact(2).take(256).filter(|pair| (pair[0] == 0) != (pair[1] == 0)).count();
            let is_utf16 = ascii_pairs * 5 >= (bytes.len() / 2).min(256) * 4 && bytes.len() > 8;
            return Self::opaque(bytes, if is_utf16 { Defect::Utf16WithoutBom } else { Defect::Binary });
        }
        let has_bom = bytes.starts_with(b"\xEF\xBB\xBF");
        if has_bom && first_nul.is_none() && std::str::from_utf8(&bytes).is_ok() {
            bytes.drain(..3);
        }
        let encoding = if has_bom { Encoding::Utf8WithBom } else { Encoding::Utf8 };
        match String::from_utf8(bytes) {
            Ok(text) if first_nul.is_none() => Self::from_text(text, encoding),
            Ok(text) => Self::with_stray_bytes(text.into_bytes()),
            Err(error) => Self::with_stray_bytes(error.into_bytes()),
        }
    }

    pub fn unread(defect: Defect) -> Self {
        Self { defect: Some(defect), ..Self::default() }
    }

    fn opaque(bytes: Vec<u8>, defect: Defect) -> Self {
        Self { raw: Some(bytes), ..Self::unread(defect) }
    }

    fn from_text(text: String, encoding: Encoding) -> Self {
        let cr_only = !text.contains('\n') && text.contains('\r');
        let text = if cr_only { text.replace('\r', "\n") } else { text };
        Self { text, encoding, cr_only, ..Self::default() }
    }

    fn from_utf16(bytes: Vec<u8>, encoding: Encoding, unit: fn([u8; 2]) -> u16) -> Self {
        let (pairs, odd) = bytes[2..].as_chunks::<2>();
        match char::decode_utf16(pairs.iter().map(|pair| unit(*pair))).collect::<Result<String, _>>() {
            Ok(text) if odd.is_empty() && !text.contains('\0') => Self::from_text(text, encoding),
            _ => Self::opaque(bytes, Defect::BrokenUtf16),
        }
    }

    /// Reads stray bytes as Latin-1, so that the file can still be searched for secrets and losses.
    fn with_stray_bytes(bytes: Vec<u8>) -> Self {
        let mut text = String::with_capacity(bytes.len());
        let mut defect = None;
        for chunk in bytes.strip_prefix(b"\xEF\xBB\xBF").unwrap_or(&bytes).utf8_chunks() {
            let nul = chunk.valid().find('\0').map(|at| (text.len() + at, 0));
            text.push_str(chunk.valid());
            let stray = nul.or(chunk.invalid().first().map(|byte| (text.len(), *byte)));
            defect = defect.or(stray.map(|(offset, byte)| Defect::StrayByte { offset, byte }));
            text.extend(chunk.invalid().iter().map(|byte| char::from(*byte)));
        }
        Self { text, defect, raw: Some(bytes), ..Self::default() }
    }

    /// Whether `text` holds the file's content, even if a byte of it is stray.
    pub fn is_text(&self) -> bool {
        matches!(self.defect, None | Some(Defect::StrayByte { .. }))
    }

    /// Whether `to_bytes` gives the file back.
    pub fn was_read(&self) -> bool {
        self.defect.is_none() || self.raw.is_some()
    }

    /// Other text, to be saved as this file was.
    pub fn with_text(&self, text: String) -> Self {
        Self { text, encoding: self.encoding, cr_only: self.cr_only, ..Self::default() }
    }

    /// `text` with the line ends of this file.
    pub fn native<'a>(&self, text: &'a str) -> Cow<'a, str> {
        let uses_crlf = self.text.find('\n').is_some_and(|at| self.text[..at].ends_with('\r'));
        match (uses_crlf, text.contains("\r\n")) {
            (false, false) => text.into(),
            (false, true) => text.replace("\r\n", "\n").into(),
            (true, _) => text.replace("\r\n", "\n").replace('\n', "\r\n").into(),
        }
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        if let Some(raw) = &self.raw {
            return raw.clone();
        }
        let text: Cow<str> =
            if self.cr_only { self.text.replace('\n', "\r").into() } else { self.text.as_str().into() };
        let units = || std::iter::once(0xFEFF).chain(text.encode_utf16());
        match self.encoding {
            Encoding::Utf8 => text.as_bytes().to_vec(),
            Encoding::Utf8WithBom => [b"\xEF\xBB\xBF", text.as_bytes()].concat(),
            Encoding::Utf16Le => units().flat_map(u16::to_le_bytes).collect(),
            Encoding::Utf16Be => units().flat_map(u16::to_be_bytes).collect(),
        }
    }
}

impl From<&str> for Source {
    fn from(text: &str) -> Self {
        Self::decode(text.into())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_encoding_reads_alike_and_is_written_back() {
        let utf16 = |unit: fn(u16) -> [u8; 2]| "\u{feff}é\nb".encode_utf16().flat_map(unit).collect::<Vec<u8>>();
        for bytes in
            ["é\nb".into(), "\u{feff}é\nb".into(), "é\rb".into(), utf16(u16::to_le_bytes), utf16(u16::to_be_bytes)]
        {
            let source = Source::decode(bytes.clone());
            assert_eq!((source.text.as_str(), &source.defect), ("é\nb", &None));
            assert_eq!(source.to_bytes(), bytes);
        }
    }

    #[test]
    fn a_stray_byte_is_located_and_the_rest_is_read() {
        let source = Source::decode(b"caf\xE9 au lait".to_vec());
        assert_eq!(source.defect, Some(Defect::StrayByte { offset: 3, byte: 0xE9 }));
        assert_eq!(source.text, "café au lait");
        assert_eq!(source.to_bytes(), b"caf\xE9 au lait");
    }

    #[test]
    fn utf16_without_a_bom_is_told_from_binary() {
        assert_eq!(
            Source::decode("# Progress".encode_utf16().flat_map(u16::to_le_bytes).collect()).defect,
            Some(Defect::Utf16WithoutBom)
        );
        assert_eq!(Source::decode(b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR".to_vec()).defect, Some(Defect::Binary));
    }

    #[test]
    fn inserted_text_takes_the_line_ends_of_the_file() {
        assert_eq!(Source::from("a\r\n").native("b\nc\r\n"), "b\r\nc\r\n");
        assert_eq!(Source::from("a\n").native("b\r\n"), "b\n");
    }
}
