package skill

import (
	"slices"
)

// AgentListing returns what the model is told of the named sub-agents, in at most Budget bytes, or "" if there are none.
func AgentListing(definitions []Definition) string {
	agents := Agents(definitions)
	if len(agents) == 0 {
		return ""
	}
	const heading, more = "Sub-agents for the task tool's subagent_type. Whatever they say, they can only read:", "\n- and others"
	text := heading
	each := (Budget - len(heading) - len(more)) / len(agents)
	for _, d := range agents {
		line := "\n- " + d.Name
		if room := each - len(line) - len(": …"); room >= shortest {
			line += ": " + shorten(d.Description, room)
		}
		if len(text)+len(line)+len(more) > Budget {
			return text + more
		}
		text += line
	}
	return text
}

// PlainAgent is Claude Code's name for a sub-agent that has no definition.
const PlainAgent = "general-purpose"

// AgentName returns the name by which a call or a rule means a sub-agent.
func AgentName(written string) string {
	if name := Name(written); name != "" && name != "general" {
		return name
	}
	return PlainAgent
}

// Agents returns the definitions that are sub-agents.
func Agents(definitions []Definition) []Definition {
	return slices.DeleteFunc(slices.Clone(definitions), func(d Definition) bool { return d.Kind != Agent })
}
