package cli

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"path/filepath"
	"slices"

	"sayso/agent/policy"
	"sayso/config"
	"sayso/config/claude"
	"sayso/config/skill"
)

// userAgreed stands where a project has its hash: the answer about the user's own file holds whatever that comes to say.
const userAgreed = "hooks and rules"

// imported is the part of a set-up for other assistants that is in force.
type imported struct {
	allow, ask, deny []policy.Rule
	hooks            []claude.Hook
	definitions      []skill.Definition
	// sources are the files and folders that it came from.
	sources []string
	// offers are the parts that need the user's yes, whether or not they have it.
	offers []offer
	// rules describes the rules, with their files.
	rules []string
	// report says what was found and what was left out, and warnings what is amiss.
	report, warnings []string
}

// offer is a set of files that count only with the user's yes.
type offer struct {
	config.Project
	// owner is the folder for which the answer is kept.
	owner string
	// hooks is set if a yes lets hooks run.
	hooks bool
}

// loadImported reads what was written for other assistants, and keeps what the user has agreed to.
func (a *app) loadImported(getenv func(string) string) {
	userDir := claude.UserDir(getenv)
	files, problems := claude.Load(userDir, a.ws.Root())
	definitions, skipped := skill.Find(skill.Places{Home: config.Home(getenv), Claude: userDir, Workspace: a.ws.Root()})
	for _, problem := range append(problems, skipped...) {
		a.imported.warnings = append(a.imported.warnings, problem.Error())
	}
	a.importSettings(files)
	a.importDefinitions(definitions)
}

// propose notes files that need a yes, and reports whether they have it. Each set has a hash of its own,
// so that a change to one does not take the trust from another.
func (a *app) propose(what []string, shown []config.ProjectFile, content []config.ProjectFile, hooks bool) bool {
	if len(what) == 0 {
		return false
	}
	hash := sha256.New()
	for _, file := range content {
		fmt.Fprintf(hash, "%s\x00%s\x00", file.Path, file.Text)
	}
	o := offer{Project: config.Project{Files: shown, Hash: hex.EncodeToString(hash.Sum(nil))}, owner: a.ws.Root(), hooks: hooks}
	if o.Trusted = a.trusts(o.owner, o.Hash); !o.Trusted {
		o.Ignored = what
	}
	a.imported.offers = append(a.imported.offers, o)
	return o.Trusted
}

func (a *app) importSettings(files []claude.File) {
	var content []config.ProjectFile
	var what []string
	for _, f := range files {
		if f.InProject && f.Acts() {
			name := a.ws.PathOf(f.Path).Name
			what = append(what, "the hooks and allow rules in "+name)
			content = append(content, config.ProjectFile{Path: name, Text: f.Text})
		}
		for _, hook := range f.Hooks {
			for _, script := range hook.Scripts {
				if script.Path = a.ws.PathOf(script.Path).Name; !slices.Contains(content, script) {
					content = append(content, script)
				}
			}
		}
	}
	hooks := slices.ContainsFunc(files, func(f claude.File) bool { return f.InProject && len(f.Hooks) > 0 })
	trusted := a.propose(what, content, content, hooks)
	disabled := false
	for _, f := range files {
		agreed := trusted
		if !f.InProject {
			agreed = a.proposeUser(f)
		}
		a.imported.addSettings(f, agreed)
		disabled = disabled || agreed && f.DisablesHooks
	}
	if disabled {
		a.imported.hooks = nil
		a.imported.report = append(a.imported.report, "left out: every hook, as disableAllHooks is set")
	}
}

func (a *app) proposeUser(f claude.File) bool {
	if !f.Acts() {
		return false
	}
	// The rest of the file may hold keys.
	shown := []config.ProjectFile{{Path: abbreviated(f.Path), Text: f.Summary()}}
	o := offer{Project: config.Project{Files: shown, Hash: userAgreed}, owner: f.Base, hooks: len(f.Hooks) > 0}
	if o.Trusted = a.trusts(o.owner, o.Hash); !o.Trusted {
		o.Ignored = []string{"the hooks and allow rules in " + abbreviated(f.Path)}
	}
	a.imported.offers = append(a.imported.offers, o)
	return o.Trusted
}

func (in *imported) addSettings(f claude.File, agreed bool) {
	name := abbreviated(f.Path)
	in.addSource(f.Path)
	in.report = append(in.report, fmt.Sprintf("%s: rules: %d deny, %d ask, %d allow; hooks: %d", name, len(f.Deny), len(f.Ask), len(f.Allow), len(f.Hooks)))
	translate := func(texts []string, list policy.Outcome) (all []policy.Rule) {
		for _, text := range texts {
			rules, err := policy.FromClaude(text, list, f.Base)
			all = append(all, rules...)
			switch {
			case err == nil:
				if agreed || list == policy.Deny {
					in.rules = append(in.rules, fmt.Sprintf("%-5s %s  (%s)", list, text, name))
				}
			case list == policy.Deny && !errors.Is(err, policy.ErrNoSuchTool):
				in.warnings = append(in.warnings, fmt.Sprintf("%s: the deny rule %s does not hold: %v", name, text, err))
			default:
				in.report = append(in.report, fmt.Sprintf("left out: the %s rule %s: %v", list, text, err))
			}
		}
		return all
	}
	in.deny = append(in.deny, translate(f.Deny, policy.Deny)...)
	ask, allow := translate(f.Ask, policy.Ask), translate(f.Allow, policy.Allow)
	for _, skipped := range f.Skipped {
		in.report = append(in.report, "left out: "+skipped)
	}
	if !agreed {
		if f.Acts() {
			in.report = append(in.report, "left out: all but its deny rules, until you run "+trustCommandFor(f.InProject))
		}
		return
	}
	in.ask = append(in.ask, ask...)
	in.allow = append(in.allow, allow...)
	in.hooks = append(in.hooks, f.Hooks...)
	for _, hook := range f.Hooks {
		in.report = append(in.report, fmt.Sprintf("hook for %s: %s", hook.Event, hook.Command))
		for _, script := range hook.Scripts {
			in.addSource(script.Path)
		}
	}
}

func (in *imported) addSource(path string) {
	if target, err := filepath.EvalSymlinks(path); err == nil {
		in.sources = append(in.sources, target)
	}
}

// importDefinitions takes a project's commands without trust, as sayso's own: only the user runs one.
func (a *app) importDefinitions(definitions []skill.Definition) {
	needsTrust := func(d skill.Definition) bool { return d.InProject && d.Kind != skill.Command }
	var shown, content []config.ProjectFile
	var what []string
	for _, d := range definitions {
		if needsTrust(d) {
			name := a.ws.PathOf(d.Path).Name
			shown = append(shown, config.ProjectFile{Path: name, Text: d.Description})
			content = append(content, config.ProjectFile{Path: name, Text: fmt.Sprint(d)})
			what = append(what, "its "+string(d.Kind)+"s")
		}
	}
	slices.Sort(what)
	trusted := a.propose(slices.Compact(what), shown, content, false)
	in := &a.imported
	for _, d := range definitions {
		line := fmt.Sprintf("%s %s, from %s", d.Kind, d.Name, abbreviated(d.Path))
		if needsTrust(d) && !trusted {
			in.report = append(in.report, "left out: "+line+", until you run "+trustCommandFor(true))
			continue
		}
		in.report = append(in.report, line)
		in.definitions = append(in.definitions, d)
		in.addSource(d.Path)
		if d.Kind == skill.Skill {
			for _, folder := range d.Folders() {
				in.allow = append(in.allow, policy.ReadFolder(folder))
			}
		}
	}
}

// commands returns sayso's own slash commands, then the imported ones that have another name.
func (a *app) commands() ([]config.UserCommand, error) {
	commands, err := config.Commands(a.dirs, a.ws.Root())
	own := commands
	for _, d := range a.imported.definitions {
		if d.ForUser && !slices.ContainsFunc(own, func(c config.UserCommand) bool { return c.Name == d.Name }) {
			commands = append(commands, d.Slash(a.ws.Root()))
		}
	}
	return commands, err
}
