for _, difficulty in ipairs { "easy", "normal", "hard" } do
  test("flak holds the landing on " .. difficulty, function(t)
    local battle = t.start { options = { difficulty = difficulty } }
    local player = battle:slot(1)
    player:skip()
    player:place("flak", { x = 2, y = 4 })
    battle:wait("story: choose")
    player:answer("Which way now?", 2)
    t.equal(battle:finish("2:00").winner, 1)
  end)
end
