package tools

import (
	"slices"
	"strings"
)

// Registry is an immutable, ordered set of tools.
type Registry struct {
	tools []Tool
	// patches is set if apply_patch is offered in place of edit_file. Both can always be called.
	patches bool
}

// Builtin returns sayso's own tools. A new one is a file and a line here.
func Builtin() *Registry {
	return new(Registry).With(
		readFile{},
		writeFile{},
		editFile{},
		applyPatch{},
		listFiles{},
		glob{},
		grep{},
		bash{},
		webFetch{},
		writeNote{},
		askUser{},
		task{},
	)
}

// With returns a registry with more tools. One whose name is taken, or that declares no effect, is left out.
func (r *Registry) With(more ...Tool) *Registry {
	wider := &Registry{tools: slices.Clone(r.tools), patches: r.patches}
	for _, tool := range more {
		if d := tool.Definition(); d.Effect != 0 && wider.named(d.Name) == nil {
			wider.tools = append(wider.tools, checked{tool})
		}
	}
	return wider
}

// Only returns a registry with some of the tools.
func (r *Registry) Only(keep func(Definition) bool) *Registry {
	kept := slices.DeleteFunc(slices.Clone(r.tools), func(tool Tool) bool { return !keep(tool.Definition()) })
	return &Registry{tools: kept, patches: r.patches}
}

// WithPatches returns a registry that offers apply_patch in place of edit_file, for models that are trained on it.
func (r *Registry) WithPatches() *Registry { return &Registry{tools: r.tools, patches: true} }

// Definitions returns what the model is told, always in the same order.
func (r *Registry) Definitions() []Definition {
	withheld := "apply_patch"
	if r.patches {
		withheld = "edit_file"
	}
	var definitions []Definition
	for _, tool := range r.tools {
		if d := tool.Definition(); d.Name != withheld {
			definitions = append(definitions, d)
		}
	}
	return definitions
}

// Route returns the tool that serves a call. A command that only hands a patch to apply_patch is an edit.
func (r *Registry) Route(name string, args Args) (Tool, error) {
	tool, err := r.Find(name)
	if err == nil && tool.Definition().Name == "bash" && r.named("apply_patch") != nil {
		if _, _, ok := patchInScript(args); ok {
			return r.named("apply_patch"), nil
		}
	}
	return tool, err
}

// Find returns a tool by its name or by another spelling that models use.
func (r *Registry) Find(name string) (Tool, error) {
	for _, spelling := range []string{name, usualName(name)} {
		if tool := r.named(spelling); tool != nil {
			return tool, nil
		}
	}
	var names []string
	for _, d := range r.Definitions() {
		names = append(names, d.Name)
	}
	return nil, Errorf("There is no tool %.80q. Use one of: %s.", name, strings.Join(names, ", "))
}

func (r *Registry) named(name string) Tool {
	for _, tool := range r.tools {
		if tool.Definition().Name == name {
			return tool
		}
	}
	return nil
}

func usualName(name string) string {
	switch name = strings.TrimPrefix(strings.ToLower(strings.TrimSpace(name)), "functions."); name {
	case "read", "readfile":
		return "read_file"
	case "write", "writefile":
		return "write_file"
	case "edit", "editfile", "patch_file", "multiedit":
		return "edit_file"
	case "ls", "list", "listfiles", "list_dir":
		return "list_files"
	case "search":
		return "grep"
	case "shell":
		return "bash"
	case "applypatch":
		return "apply_patch"
	case "fetch", "webfetch":
		return "web_fetch"
	case "askuser", "askuserquestion":
		return "ask_user"
	case "agent":
		return "task"
	}
	return name
}
