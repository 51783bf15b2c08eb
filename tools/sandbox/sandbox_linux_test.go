package sandbox

import (
	"os"
	"strings"
	"testing"
)

func TestAMountInsideTheProjectIsFound(t *testing.T) {
	points := []string{"/", unescapeOctal(`/my\040project`), unescapeOctal(`/my\040project/a\134b`), "/other/x"}
	if got := mountInside("/my project", points); got != `/my project/a\b` {
		t.Errorf("got %q", got)
	}
	if got := mountInside("/my", points); got != "" {
		t.Errorf("got %q", got)
	}
}

func TestTheManualListsEveryMaskAndCache(t *testing.T) {
	manual, err := os.ReadFile("../../docs/draft.md")
	if err != nil {
		t.Fatal(err)
	}
	names := append([]string(nil), masks...)
	for _, cache := range buildCaches {
		names = append(names, cache.usual, "$"+cache.variable)
	}
	for _, name := range names {
		if len(name) > 1 && !strings.Contains(string(manual), "`"+name+"`") {
			t.Errorf("docs/draft.md does not list %s", name)
		}
	}
}
