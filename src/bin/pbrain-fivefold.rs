//! The engine, speaking the Gomocup protocol on standard input and output.

fn main() -> std::process::ExitCode {
    fivefold::brain_main()
}
