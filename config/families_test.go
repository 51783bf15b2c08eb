package config_test

import (
	"testing"

	"sayso/config"
)

func TestAModelIsKnownByItsName(t *testing.T) {
	type family = config.Family
	for want, names := range map[family][]string{
		{}: {"", "llama3.3:70b", "gpt-oss-120b", "gpt-50", "gpt-4-1106-preview", "my-gpt-5"},

		{Window: 128_000, EditTool: "apply_patch"}:   {"gpt-5.2-chat-latest", "gpt-5.3-codex-spark"},
		{Window: 272_000, EditTool: "apply_patch"}:   {"gpt-5", "GPT-5.4-2026-03-05", "openai/gpt-6-luna", "gpt-6.2"},
		{Window: 922_000, EditTool: "apply_patch"}:   {"gpt-6.1-sol", "gpt-5.6-sol-2026-07-09"},
		{Window: 1_000_000, EditTool: "apply_patch"}: {"gpt-4.1-mini"},

		{Window: 200_000, CacheMarks: true}:                                    {"claude-3-5-haiku-latest", "claude-opus-4-1", "claude-sonnet-4-20250514", "anthropic/claude-opus-4"},
		{Window: 200_000, MaxOutput: 64_000, CacheMarks: true}:                 {"claude-haiku-4-5-20251001", "claude-opus-4-8", "~anthropic/claude-sonnet-latest"},
		{Window: 1_000_000, MaxOutput: 64_000, Thinks: true, CacheMarks: true}: {"claude-opus-5-5", "claude-fable-5-1", "global.anthropic.claude-sonnet-5-5"},

		{Window: 1_000_000}: {"models/gemini-3-pro"},
		{CacheMarks: true}:  {"qwen/qwen3-coder:free"},
		{ThinkTags: true}:   {"zai-glm-4.7"},
	} {
		for _, name := range names {
			if got := config.FamilyOf(name); got != want {
				t.Errorf("%s: got %+v, want %+v", name, got, want)
			}
		}
	}
}
