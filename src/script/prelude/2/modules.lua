-- `require` and `load`. Both take source text only.
-- luacheck: ignore 121
---@diagnostic disable: lowercase-global
local native = ...

local error, next, pcall, select, setmetatable, type = error, next, pcall, select, setmetatable, type
local concat, find, gsub, sub = table.concat, string.find, string.gsub, string.sub
local compile, open_module = native.compile, native.open_module
local globals = _G

local loaded, preload, loading = {}, {}, {}
-- A module is in `loaded` under its key, such as "a.b", and under each other name that it was asked for by.
local spellings = {} -- key -> name -> module

package = {
  config = "/\n;\n?\n!\n-\n",
  path = "?.lua;?/init.lua",
  cpath = "",
  loaded = loaded,
  preload = preload,
  searchers = {},
  loadlib = function() error("package.loadlib is not available: scripts cannot load native code; use require") end,
  searchpath = function() error("package.searchpath is not available: use pcall(require, name)") end,
}

for _, name in ipairs { "_G", "coroutine", "debug", "io", "math", "os", "package", "string", "table", "utf8" } do
  loaded[name] = _G[name]
end
native.roots.package, native.roots["$modules"] = package, loaded

-- Clears a module's mark even if the module fails.
local Loading = { __close = function(mark) loading[mark.key] = nil end }

---Clearing a module from `package.loaded` under one name clears it under all.
---@param key string
local function forget_if_cleared(key)
  local is_whole = loaded[key]
  for name in next, spellings[key] do is_whole = is_whole and loaded[name] end
  if is_whole then return end
  for name, module in next, spellings[key] do
    if loaded[name] == module then loaded[name] = nil end
    if loaded[key] == module then loaded[key] = nil end
  end
  spellings[key] = nil
end

---@param name string
---@param key string
---@return any module
local function spell(name, key)
  if name ~= key then
    spellings[key] = spellings[key] or {}
    loaded[name], spellings[key][name] = loaded[key], loaded[key]
  end
  return loaded[key]
end

---@param name string `a.b` or `a/b`
---@return any module
---@return string? file when the module has just been run
function require(name)
  if type(name) ~= "string" then error("bad argument #1 to 'require' (string expected, got " .. type(name) .. ")") end
  local key = gsub(gsub(name, "[./]+", "."), "^%.", "")
  if spellings[key] then forget_if_cleared(key) end
  if loaded[name] then return loaded[name] end
  if loaded[key] then return spell(name, key) end
  if loading[key] then error("module '" .. name .. "' requires itself; move what is shared to a module of its own") end

  local chunk, file = preload[name] or preload[key], ":preload:"
  if not chunk then chunk, file = open_module(name) end
  loading[key] = true
  local _ <close> = setmetatable({ key = key }, Loading)
  local module = chunk(name, file)
  if module == nil then module = loaded[key] end
  if module == nil then module = loaded[name] end
  if module == nil then module = true end
  loaded[key] = module
  return spell(name, key), file
end

---@param reader fun(): string?
---@return string
local function read_all(reader)
  local pieces = {}
  while true do
    local piece = reader()
    if piece == nil or piece == "" then return concat(pieces) end
    if type(piece) ~= "string" and type(piece) ~= "number" then error("reader function must return a string") end
    pieces[#pieces + 1] = piece
  end
end

---@param chunk string|function
---@param name? string
---@param mode? string
---@param ... table the environment
---@return function? chunk
---@return string? error
function load(chunk, name, mode, ...)
  if type(chunk) == "function" then
    local ok, text = pcall(read_all, chunk)
    if not ok then return nil, text end
    chunk, name = text, name or "=(load)"
  elseif type(chunk) ~= "string" and type(chunk) ~= "number" then
    error("bad argument #1 to 'load' (function expected, got " .. type(chunk) .. ")")
  end
  if sub(chunk, 1, 1) == "\27" then return nil, "attempt to load a binary chunk (only source text can be loaded)" end
  if mode and not find(mode, "t") then return nil, "attempt to load a text chunk (mode is '" .. mode .. "')" end
  if select("#", ...) == 0 then return compile(chunk, name or chunk, globals) end
  return compile(chunk, name or chunk, (...))
end
