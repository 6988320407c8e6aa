std = "lua54"
max_line_length = 120
exclude_files = { "target", "editors/vscode/node_modules", "scripts/stubs" }

globals = { "data", "on_start", "on_tick", "on_finish" }
read_globals = { "events", "fort", "log", "mission", "timer", "world" }

files["**/test.lua"] = { read_globals = { "test" } }
