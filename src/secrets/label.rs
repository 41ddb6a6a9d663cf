//! The words that introduce a secret.

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Label {
    Password,
    /// Could name a password or a generated value.
    Secret,
    Token,
    /// Counts only after a word such as `api`.
    Key,
    /// Introduces a name and a password.
    Login,
}

pub(super) static LABELS: &[(&str, Label)] = &[
    ("password", Label::Password),
    ("passwd", Label::Password),
    ("passphrase", Label::Password),
    ("pass", Label::Password),
    ("pwd", Label::Password),
    ("passwort", Label::Password),
    ("mot de passe", Label::Password),
    ("contraseña", Label::Password),
    ("senha", Label::Password),
    ("пароль", Label::Password),
    ("Пароль", Label::Password),
    ("密码", Label::Password),
    ("密碼", Label::Password),
    ("パスワード", Label::Password),
    ("비밀번호", Label::Password),
    ("secret", Label::Secret),
    ("credential", Label::Secret),
    ("credentials", Label::Secret),
    ("credentials", Label::Login),
    ("creds", Label::Login),
    ("login", Label::Login),
    ("log in as", Label::Login),
    ("account", Label::Login),
    ("identified by", Label::Password),
    ("&sig", Label::Token),
    ("token", Label::Token),
    ("_auth", Label::Token),
    ("_pat", Label::Token),
    ("密钥", Label::Token),
    ("令牌", Label::Token),
    ("トークン", Label::Token),
    ("APIキー", Label::Token),
    ("key", Label::Key),
];

/// How a value is tied to its label.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Tie {
    Assignment,
    Colon,
    Sentence,
    /// Only a space.
    Adjacent,
}
