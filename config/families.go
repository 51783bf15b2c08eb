package config

import (
	"path"
	"strings"
)

// Family is what is known of a model from its name alone. It counts only where neither the settings
// nor the server tell, and its zero value suits any model.
type Family struct {
	// Window is how many tokens of input the model takes.
	Window int
	// MaxOutput is the limit to ask for where the API demands one.
	MaxOutput int
	// Thinks is set for a model that reasons unasked, but shows none of it unless asked.
	Thinks bool
	// CacheMarks is set for a model that caches a prompt only where it is marked.
	CacheMarks bool
	// ThinkTags is set for a model that takes its reasoning back in <think> tags.
	ThinkTags bool
	// EditTool is the tool that the model was trained to edit with, if that is not edit_file.
	EditTool string
}

// ApplyPatch is the EditTool of OpenAI's models.
const ApplyPatch = "apply_patch"

// families has patterns for path.Match, with spaces between them. The first row that matches counts.
// Where sources differ a window is the larger figure: an overflow corrects that, and nothing corrects one too low.
var families = []struct {
	names string
	Family
}{
	{"gpt-[56]*-chat* gpt-[56]*-spark*", Family{Window: 128_000, EditTool: ApplyPatch}},
	{"gpt-5-6-sol* gpt-6-1-sol*", Family{Window: 922_000, EditTool: ApplyPatch}},
	{"gpt-[56] gpt-[56]-*", Family{Window: 272_000, EditTool: ApplyPatch}},
	{"gpt-4-1 gpt-4-1-*", Family{Window: 1_000_000, EditTool: ApplyPatch}},
	{"claude-[234]* claude-*-4 claude-*-4-[01]* claude-*-4-2025*", Family{Window: 200_000, CacheMarks: true}},
	{"claude-fable* claude-mythos* claude-opus-[5-9]* claude-sonnet-[5-9]*", Family{Window: 1_000_000, MaxOutput: 64_000, Thinks: true, CacheMarks: true}},
	{"claude*", Family{Window: 200_000, MaxOutput: 64_000, CacheMarks: true}},
	{"gemini-[23]*", Family{Window: 1_000_000}},
	{"qwen* qwq*", Family{CacheMarks: true}},
	{"zai-glm*", Family{ThinkTags: true}},
}

// FamilyOf looks a model up, however a gateway spells its name: openai/gpt-5.4, us.anthropic.claude-opus-5-5.
func FamilyOf(model string) Family {
	name := path.Base(strings.ToLower(model))
	if _, after, ok := strings.Cut(name, "anthropic."); ok {
		name = after
	}
	name = strings.NewReplacer(".", "-", ":", "-", "@", "-").Replace(name)
	for _, row := range families {
		for pattern := range strings.FieldsSeq(row.names) {
			if matched, _ := path.Match(pattern, name); matched { // The patterns are tested.
				return row.Family
			}
		}
	}
	return Family{}
}
