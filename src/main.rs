fn main() -> std::process::ExitCode {
    boomhall::main()
}
