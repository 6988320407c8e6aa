//! Compiles the unmodified Lua of the `lua-src` crate, configured by our own header.

const HEADERS: &str = "src/script/native";

fn main() {
    println!("cargo:rerun-if-changed={HEADERS}");
    let given = std::env::var("CFLAGS").unwrap_or_default();
    // Without -ffp-contract=off, C compilers fuse a*b+c on some CPUs and results differ between machines.
    let flags = format!("{given} -I{HEADERS} -DLUA_USER_H=<redoubt.h> -ffp-contract=off");
    // SAFETY: a build script has one thread. `lua-src` takes extra flags only from the environment.
    unsafe { std::env::set_var("CFLAGS", flags) };

    let lua = lua_src::Build::new().opt_level("2").debug(false).build(lua_src::Lua54);
    println!("cargo:rustc-link-search=native={}", lua.lib_dir().display());
    // Whole, because mlua comes later on the linker's command line and needs parts that we do not.
    println!("cargo:rustc-link-lib=static:+whole-archive={}", lua.libs()[0]);
}
