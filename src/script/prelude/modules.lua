-- `require` and `load`. Both take source text only.
-- luacheck: ignore 121
---@diagnostic disable: lowercase-global
local native = ...

local error, pcall, select, setmetatable, type = error, pcall, select, setmetatable, type
local concat, find, gsub, sub = table.concat, string.find, string.gsub, string.sub
local compile, open_module = native.compile, native.open_module
local globals = _G

local loaded, preload, loading = {}, {}, {}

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

---@param name string `a.b` or `a/b`
---@return any module
---@return string? file when the module has just been run
function require(name)
  if type(name) ~= "string" then error("bad argument #1 to 'require' (string expected, got " .. type(name) .. ")") end
  if loaded[name] then return loaded[name] end
  local key = gsub(gsub(name, "[./]+", "."), "^%.", "")
  if loaded[key] then return loaded[key] end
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
  return module, file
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
