fn main() -> std::process::ExitCode {
    harness_lint::run(std::env::args_os())
}
