mod diagnostic;
mod config;
mod engine;
mod error;
mod kind;
mod rules;
mod workspace;
mod model;
mod secrets;
mod source;
mod syntax;
#[cfg(test)]
mod testing;
mod time;
