-- Keeps and walks every table and function that a script is given, so that any change to them shows in its state.
local function gather(owner, path)
  for name, value in pairs(owner) do
    local kind = type(value)
    if (kind == "function" or kind == "table") and value ~= data and not data.paths[value] then
      data.paths[value] = path .. name
      if kind == "table" then gather(value, path .. name .. ".") end
    end
  end
end

function on_start()
  data.paths = {}
  gather(_G, "")
end

function on_tick()
  data.last = next(data.paths, data.last)
  log(data.last, data.paths[data.last])
end

events.on("hit", function(event) data.hit = event end)
