package cli

import (
	"fmt"
	"os"
	"runtime/debug"
	"strconv"
	"strings"
	"unicode"

	"sayso/config"
	"sayso/ui/headless"
)

func (inv *invocation) printManual() error {
	_, err := os.Stdout.WriteString(manual(inv.version))
	return err
}

// manual returns sayso(1). What it says of commands, flags, modes and providers comes from their own tables.
func manual(version string) string {
	var page roff
	fmt.Fprintf(&page, ".TH SAYSO 1 \"%s\" \"sayso %s\" \"User Commands\"\n.nh\n.ad l\n", commitDate(), escapeRoff(version))
	fmt.Fprintf(&page, ".SH NAME\nsayso \\- %s\n", tagline)
	page.WriteString(".SH SYNOPSIS\n.B sayso\n.RI [ flags ]\n.RI [ PROMPT ]\n.br\n.B sayso \\-p\n.RI [ flags ]\n.I PROMPT\n.br\n.B sayso\n.I COMMAND\n.RI [ flags ]\n")
	page.section("DESCRIPTION")
	page.text("sayso works with a language model on the current folder, full screen. " +
		"Edits are shown as diffs, and only what you accept is written. Type /help for the keys and the slash commands. " +
		"With -p there is no screen: piped input is added to the prompt, and whatever needs approval is refused.")
	page.section("COMMANDS")
	page.text("To send a command's name as a prompt, put -- before it.")
	for _, sub := range subcommands() {
		page.item(sub.name, sub.arguments, sub.summary)
	}
	page.section("OPTIONS")
	for _, o := range describeOptions() {
		if o.repeats {
			o.help += "; may be repeated"
		}
		page.item(strings.Join(o.spellings(), ", "), o.value, o.help)
	}
	page.section("MODES")
	for _, mode := range config.Modes {
		page.item(string(mode), "", mode.Summary())
	}
	page.exitStatus()
	page.environment()
	page.files()
	page.section("EXAMPLES")
	for _, e := range examples() {
		fmt.Fprintf(&page, ".TP\n%s:\n.B \"%s\"\n", escapeRoff(e.meaning), escapeRoff(e.command))
	}
	return page.String()
}

func (r *roff) exitStatus() {
	r.section("EXIT STATUS")
	r.item(strconv.Itoa(headless.Finished), "", "finished")
	r.item(strconv.Itoa(headless.Failed), "", "failed, as with a server's error or at the step limit")
	r.item(strconv.Itoa(headless.BadUsage), "", "bad usage or settings")
	r.item(strconv.Itoa(headless.Refused), "", "with -p: finished, but something that needed approval was refused")
	r.item(strconv.Itoa(headless.Interrupted), "", "interrupted")
}

func (r *roff) environment() {
	r.section("ENVIRONMENT")
	r.item("SAYSO_PROVIDER, SAYSO_MODEL", "", "the provider and the model, unless flags name them")
	r.item("SAYSO_API_KEY", "", "the key for the server at --base-url")
	for _, provider := range config.Providers() {
		if provider.KeyEnv != "" && provider.Name != config.CustomProvider {
			r.item(provider.KeyEnv, "", "the key for the provider "+provider.Name)
		}
		if provider.BaseURLEnv != "" {
			r.item(provider.BaseURLEnv, "", "another address for the provider "+provider.Name)
		}
	}
	r.item("XDG_CONFIG_HOME, XDG_DATA_HOME", "", "stand for ~/.config and ~/.local/share")
	r.item("NO_COLOR", "", "turns colour off")
}

func (r *roff) files() {
	r.section("FILES")
	r.item("~/.config/sayso/config.toml", "", "your settings")
	r.item(".sayso/config.toml, .mcp.json", "", "the project's settings. Until you trust them, they can only add deny rules or tighten the mode")
	r.item("AGENTS.md", "", "the project's instructions for the model")
	r.item("~/.local/share/sayso", "", "sessions and undo data")
}

// commitDate dates the page by its source, so that a build can be repeated to the byte.
func commitDate() string {
	if info, ok := debug.ReadBuildInfo(); ok {
		for _, setting := range info.Settings {
			if setting.Key == "vcs.time" {
				date, _, _ := strings.Cut(setting.Value, "T")
				return date
			}
		}
	}
	return ""
}

// roff is a page in the man macros.
type roff struct{ strings.Builder }

func (r *roff) section(name string) { fmt.Fprintf(r, ".SH \"%s\"\n", name) }

func (r *roff) text(text string) { fmt.Fprintf(r, "\\&%s\n", escapeRoff(text)) }

// item adds a term, perhaps with a placeholder, and makes a sentence of its meaning.
func (r *roff) item(term, placeholder, meaning string) {
	fmt.Fprintf(r, ".TP\n\\fB%s\\fR", escapeRoff(term))
	if placeholder != "" {
		fmt.Fprintf(r, " \\fI%s\\fR", placeholder)
	}
	r.WriteString("\n")
	letters := []rune(meaning)
	letters[0] = unicode.ToUpper(letters[0])
	r.text(string(letters) + ".")
}

// escapeRoff keeps characters as they are typed, so that an example can be copied from the page.
func escapeRoff(text string) string {
	return strings.NewReplacer(`\`, `\e`, "-", `\-`, "'", `\(aq`, `"`, `\(dq`, "`", `\(ga`, "~", `\(ti`).Replace(text)
}
