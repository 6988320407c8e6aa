require "ai.easy"
