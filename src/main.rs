fn main() -> std::process::ExitCode {
    cutdeck::run()
}
