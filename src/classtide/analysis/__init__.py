"""From cues to states, timelines and dips."""
