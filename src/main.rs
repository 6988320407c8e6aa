fn main() -> std::process::ExitCode {
    redoubt::cli::main()
}
