-- Lua's own coroutine library, in place of the functions that only refuse.
-- luacheck: ignore 122
local native = ...

for name, fn in pairs(native.coroutine) do
  coroutine[name] = fn
  if native.enrol(fn) then native.names["coroutine." .. name] = fn end
end

native.roots["$main"] = coroutine.running()
