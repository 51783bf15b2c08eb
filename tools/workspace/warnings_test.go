package workspace_test

import (
	"strings"
	"testing"

	"sayso/diffview/diff"
	"sayso/tools/workspace"
)

func warnings(before, after string) string {
	change := diff.Change{Before: workspace.NewFile([]byte(before)), After: workspace.NewFile([]byte(after))}
	return strings.Join(workspace.Warnings([]diff.Change{change})[0], "\n")
}

func TestAMoveIsNoDeletion(t *testing.T) {
	long := workspace.NewFile([]byte(strings.Repeat("code\n", 200)))
	got := workspace.Warnings([]diff.Change{{Path: "old", Before: long}, {Path: "twin", Before: long}, {Path: "new", After: long}})
	if len(got[0]) != 0 || len(got[1]) != 1 {
		t.Errorf("of two equal files that go, one moved; got %q", got)
	}
}

func TestPlaceholderWarning(t *testing.T) {
	for line, want := range map[string]bool{
		"// ... rest unchanged": true, "# ... existing code ...": true, "/* rest of the file remains the same */": true,
		"<!-- Rest of the code -->": true, "  // (other methods unchanged)": true, "... (omitted for brevity)": true,
		"// existing code here": true, "{/* … other props … */}": true, "-- remaining functions...": true, "// ...": true,
		"// Return the rest of the input.": false, "f(rest...)": false, "...rest,": false, "...otherProps": false, "# keep existing users": false,
		"// The slice is returned unchanged.": false, "...": false, "// Other callers remain blocked until it ends.": false,
		"// If the key exists, the map is left unchanged.": false,
	} {
		if got := warnings("a\nb\nc\nd\ne\n", "a\n"+line+"\n"); strings.Contains(got, "Line 2") != want {
			t.Errorf("%q: %q", line, got)
		}
	}
	const remark = "// ... rest unchanged\n"
	if got := warnings("a\n"+remark, "b\n"+remark) + warnings("a\n", "a\n"+remark); got != "" {
		t.Errorf("a remark that replaces nothing: %q", got)
	}
}

func TestOtherWarnings(t *testing.T) {
	long := strings.Repeat("code\n", 200)
	for _, c := range []struct{ before, after, want string }{
		{long, "a\nb\n", "from 200 lines to 2"},
		{long, long[:750], ""},
		{"a\n\nb\n", "1: a\n2: \n3: c\n", "From line 1"},
		{"a\n", "1: b\n", "From line 1"},
		{"x\na\nb\n", "x\n2: a\n3: c\n", "From line 2"},
		{"", "40: a\n41: b\n42: c\n", "From line 1"},
		{"", "names = {\n  1: 'a',\n  2: 'b',\n  3: 'c',\n}\n", ""},
		{"", "names:\n  0: person\n  1: car\n  2: bus\n", ""},
		{"1: a\n2: b\n3: c\n", "1: x\n2: y\n3: z\n", ""},
	} {
		if got := warnings(c.before, c.after); !strings.Contains(got, c.want) || c.want == "" && got != "" {
			t.Errorf("%q: %q, want %q", c.after, got, c.want)
		}
	}
}
