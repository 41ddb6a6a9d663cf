mod diagnostic;
mod kind;
mod model;
mod secrets;
mod source;
mod syntax;
#[cfg(test)]
mod testing;
mod time;
