package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"sayso/agent/llm/scripted"
)

func TestASessionIsFoundFromAnotherFolder(t *testing.T) {
	t.Parallel()
	p := newProject(t, map[string]string{"../garden/x": ""},
		calls(scripted.With("write_file", "path", "plum", "content", "ripe\n")), says("Planted"), says("Still here"))
	p.run(0, "-p", "plant a plum", "--mode", "edit")
	id := strings.Fields(p.run(0, "sessions").stdout)[0]
	old := p.root
	wantIn(t, p.run(2, "-C", "../garden", "-p", "go on", "--resume", id).stderr, "belongs to "+old, "sayso --resume "+id+" -C ")

	p.root = filepath.Join(p.home, "market")
	must(t, os.Rename(old, p.root))
	wantIn(t, p.run(2, "-p", "go on", "--resume", id[len(id)-4:]).stderr, "which is gone", "sayso --resume "+id)
	p.run(0, "-p", "go on", "--resume", id)
	wantIn(t, string(p.request().Body), "plant a plum", "Planted", "The project has moved", "market")

	wantIn(t, p.run(0, "sessions").stdout, id, "plant a plum")
	wantIn(t, p.run(2, "-C", "../garden", "-p", "go on", "--resume", id).stderr, "belongs to "+p.root)
	p.run(0, "undo", "--yes")
	p.wantFile("plum", absent)
}

func TestADraftMovesWithItsSession(t *testing.T) {
	t.Parallel()
	p := newProject(t, map[string]string{"a": ten}, calls(edit("a", "2", "two")), says("Drafted"), says("Done"))
	p.run(0, "-p", "go", "--mode", "draft")
	id := strings.Fields(p.run(0, "sessions").stdout)[0]
	old := p.root
	p.root = filepath.Join(p.home, "market")
	must(t, os.Rename(old, p.root))
	p.run(0, "-p", "go on", "--resume", id, "--patch", "../out.patch")
	wantIn(t, p.read("../out.patch"), "+++ b/a", "+two")
	p.wantFile("a", ten)
}
