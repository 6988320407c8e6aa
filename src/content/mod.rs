//! Missions, rules, plans and script sources, from the binary or from disk, validated into one `Setup`.
