//! The command line.

fn main() -> std::process::ExitCode {
    fivefold::tool_main()
}
