//! JSON Web Tokens.

use base64::Engine;

/// Tokens that are published on purpose: the sample in JWT tutorials, and Supabase's demo and browser keys.
pub(super) fn is_public(token: &str) -> bool {
    let payload = token.strip_prefix("eyJ").and_then(|rest| rest.split('.').nth(1));
    let claims = payload.and_then(|payload| base64::engine::general_purpose::URL_SAFE_NO_PAD.decode(payload).ok());
    claims.is_some_and(|claims| {
        let claims = String::from_utf8_lossy(&claims);
        ["\"sub\":\"1234567890\"", "\"supabase-demo\"", "\"role\":\"anon\""].iter().any(|mark| claims.contains(mark))
    })
}
