package tools

import (
	"slices"
	"strings"
)

// Registry is an immutable, ordered set of tools.
type Registry struct{ tools []Tool }

// Builtin returns sayso's own tools. A new one is a file and a line here.
func Builtin() *Registry {
	return new(Registry).With(
		readFile{},
		writeFile{},
		editFile{},
		listFiles{},
		glob{},
		grep{},
		bash{},
		writeNote{},
	)
}

// With returns a registry with more tools. One whose name is taken, or that declares no effect, is left out.
func (r *Registry) With(more ...Tool) *Registry {
	wider := &Registry{tools: slices.Clone(r.tools)}
	for _, tool := range more {
		if d := tool.Definition(); d.Effect != 0 && wider.named(d.Name) == nil {
			wider.tools = append(wider.tools, tool)
		}
	}
	return wider
}

// Definitions returns what the model is told, always in the same order.
func (r *Registry) Definitions() []Definition {
	definitions := make([]Definition, len(r.tools))
	for i, tool := range r.tools {
		definitions[i] = tool.Definition()
	}
	return definitions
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
	return nil, Errorf("There is no tool %q. Use one of: %s.", name, strings.Join(names, ", "))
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
	case "edit", "editfile", "patch_file":
		return "edit_file"
	case "ls", "list", "listfiles", "list_dir":
		return "list_files"
	case "search":
		return "grep"
	case "shell":
		return "bash"
	}
	return name
}
