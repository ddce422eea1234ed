fn main() -> std::process::ExitCode {
    sacbe::Game::new("sacbe").run()
}
