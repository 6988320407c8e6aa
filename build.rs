//! Compiles the unmodified Lua of the `lua-src` crate, configured by our own header, and the sandbox around it.

const NATIVE: &str = "src/script/native";
const SOURCES: [&str; 3] = ["library.c", "limits.c", "trace.c"];
/// As much as Linux gives a program's first thread.
const STACK_BYTES: usize = 8 << 20;
/// miniquad's script takes an address for a signed number.
const WEB_MEMORY_BYTES: u64 = 1 << 31;
/// A Lua error jumps by WebAssembly's exceptions. The rest lets the parts of Lua that are never opened compile.
const WEB_FLAGS: &str = " -Isrc/script/native/wasi -mexception-handling -mllvm -wasm-enable-sjlj \
    -mllvm -wasm-use-legacy-eh=true -D_WASI_EMULATED_SIGNAL -D_WASI_EMULATED_PROCESS_CLOCKS";

fn main() {
    if std::env::var("PROFILE").as_deref() == Ok("release") {
        name_commit();
        // It holds these folders, and the compiler does not notice a file that is added to one.
        for folder in ["campaigns", "editions", "missions", "scripts"] {
            println!("cargo:rerun-if-changed={folder}");
        }
    }
    let files = std::fs::read_dir(NATIVE).expect("the package holds its C sources").flatten().map(|entry| entry.path());
    for file in files.filter(|file| file.extension().is_none_or(|extension| extension != "rs")) {
        println!("cargo:rerun-if-changed={}", file.display());
    }

    let given = std::env::var("CFLAGS").unwrap_or_default();
    // Without -ffp-contract=off, C compilers fuse a*b+c on some CPUs and results differ between machines.
    let mut flags = format!("{given} -I{NATIVE} -DLUA_USER_H=<redoubt.h> -ffp-contract=off");
    if std::env::var("CARGO_CFG_TARGET_OS").as_deref() == Ok("windows") {
        // A Lua error then jumps as it does elsewhere, without Windows unwinding each frame on the way.
        flags += " -D__USE_MINGW_SETJMP_NON_SEH";
        dress_for_windows();
    }
    if std::env::var("CARGO_CFG_TARGET_OS").as_deref() == Ok("linux") {
        // Lua is linked in whole, so its calls and our variables need none of the detours of a shared library.
        flags += " -fno-semantic-interposition -fno-plt -ftls-model=initial-exec";
    }
    let is_web = std::env::var("CARGO_CFG_TARGET_OS").as_deref() == Ok("wasi");
    println!("cargo:rustc-check-cfg=cfg(web)");
    if is_web {
        println!("cargo:rustc-cfg=web");
        flags += WEB_FLAGS;
        let memory = [format!("-zstack-size={STACK_BYTES}"), format!("--max-memory={WEB_MEMORY_BYTES}")];
        memory.iter().for_each(|argument| println!("cargo:rustc-link-arg={argument}"));
        // The page calls back through it, in content/hush.rs.
        println!("cargo:rustc-link-arg=--export-table");
        // Cargo's `strip` leaves the names of functions.
        println!("cargo:rustc-link-arg=--strip-all");
    }
    if cfg!(feature = "sanitise") {
        flags += " -g -fsanitize=address,undefined -fno-sanitize-recover=all -DLUAI_ASSERT -DLUA_USE_APICHECK";
        println!("cargo:rustc-link-lib=asan\ncargo:rustc-link-lib=ubsan");
    }
    // SAFETY: a build script has one thread. `lua-src` takes extra flags only from the environment.
    unsafe { std::env::set_var("CFLAGS", flags) };

    // Both libraries are linked whole: they need each other, and mlua, later on the linker's command line, needs Lua.
    let lua = lua_src::Build::new().opt_level("2").debug(false).build(lua_src::Lua54);
    println!("cargo:rustc-link-search=native={}", lua.lib_dir().display());
    println!("cargo:rustc-link-lib=static:+whole-archive={}", lua.libs()[0]);
    cc::Build::new()
        .files(SOURCES.map(|name| format!("{NATIVE}/{name}")))
        .files(is_web.then(|| format!("{NATIVE}/wasi/jump.c")))
        .include(lua.include_dir())
        .opt_level(2)
        .link_lib_modifier("+whole-archive")
        .compile("sandbox");
}

/// The program's icon, description, manifest and stack.
fn dress_for_windows() {
    let (icon, manifest) = ("packaging/icon/redoubt.ico", "packaging/redoubt.manifest");
    println!("cargo:rerun-if-changed={icon}\ncargo:rerun-if-changed={manifest}");
    let mut resources = winresource::WindowsResource::new();
    resources
        .set_icon(icon)
        .set_manifest_file(manifest)
        .set("ProductName", "Redoubt")
        .set("FileDescription", "Redoubt");
    resources.compile_for("redoubt").expect("the toolchain has a resource compiler");
    let is_gnu = std::env::var("CARGO_CFG_TARGET_ENV").as_deref() == Ok("gnu");
    println!("cargo:rustc-link-arg={}{STACK_BYTES}", if is_gnu { "-Wl,--stack," } else { "/STACK:" });
}

/// Records say which commit made them. Only a release build asks, so that a commit rebuilds nothing else.
fn name_commit() {
    let log = std::path::Path::new(".git/logs/HEAD");
    if !log.exists() {
        return;
    }
    println!("cargo:rerun-if-changed={}", log.display());
    let git = std::process::Command::new("git").args(["rev-parse", "--short=10", "HEAD"]).output();
    if let Some(git) = git.ok().filter(|git| git.status.success()) {
        println!("cargo:rustc-env=REDOUBT_COMMIT={}", String::from_utf8_lossy(&git.stdout).trim());
    }
}
