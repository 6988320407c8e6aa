-- Stops with a mistake in a call of the API, in a handler.
events.on("hit", function(event) world.slot(event.kind) end)
