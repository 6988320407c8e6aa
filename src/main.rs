fn main() -> std::process::ExitCode {
    redoubt::main()
}
