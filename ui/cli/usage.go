package cli

import (
	"fmt"
	"strings"
)

const tagline = "a terminal coding assistant: nothing changes in your files without your say-so"

// example is a command line and what it does.
type example struct{ command, meaning string }

func examples() []example {
	return []example{
		{"sayso --demo", "A tour with a scripted model"},
		{"sayso --provider anthropic -m MODEL", "A hosted model, with ANTHROPIC_API_KEY set"},
		{"sayso --base-url http://localhost:8080/v1 -m MODEL", "Any OpenAI-compatible server"},
		{"git diff | sayso -p 'review this'", "An answer for a script"},
		{"sayso -p 'fix the tests' --mode edit --allow 'bash(go test *)'", "Unattended edits, with one command allowed"},
		{"sayso -p 'update the docs' --patch docs.patch", "A patch, with the files left as they are"},
	}
}

func usage() string {
	var text strings.Builder
	fmt.Fprintf(&text, "sayso is %s.\n\nUsage:\n  %-24s%s\n  %-24s%s\n", tagline,
		"sayso [flags] [PROMPT]", "work on this folder, full screen", "sayso -p PROMPT", "the same without a screen")
	for _, sub := range subcommands() {
		fmt.Fprintf(&text, "  %-24s%s\n", strings.TrimSpace("sayso "+sub.name+" "+sub.arguments), sub.summary)
	}
	text.WriteString("\nExamples:\n")
	for _, e := range examples() {
		fmt.Fprintf(&text, "  # %s\n  %s\n", e.meaning, e.command)
	}
	fmt.Fprintf(&text, "\nFlags:\n%s\nSettings are read from ~/.config/sayso/config.toml and .sayso/config.toml.\n",
		new(invocation).flagSet().FlagUsagesWrapped(100))
	return text.String()
}
