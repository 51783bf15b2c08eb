package policy_test

import (
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"sayso/agent/policy"
)

// TestTheShellAgrees builds lines from awkward pieces, and runs those that are
// called read-only in the real shell: none may make a file or show a secret.
func TestTheShellAgrees(t *testing.T) {
	t.Parallel()
	p := newProject(t).in("ask")
	pieces := []string{
		" ", " ", "\n", ";", "&&", "|", `\`, `\\`, "\\\n", "'", "'", `"`, `"`, "''", "`", "$", "$(", "(", ")", "{", "}", ",", "#", "!", "=",
		"<<E\n", "<<'E'\n", "<<-E\n", "\nE\n", "\n\tE\n", "\nE", "\"$(cat <<'E'\n", "\nE\n)\"", "<", "<(", "*", "?", "[", "]", ".", "a",
		"touch made", "\ntouch made\n", ";touch made;", "$(touch made)", ".env", ".en", "v", "cat ", "echo ", "sh -c ",
		"$f", `"$f"`, "f=", "$token", "$(cat .env)", "f=.env;",
	}
	random := rand.New(rand.NewPCG(1, 2))
	for ran := 0; ran < 300; {
		line := []string{"echo ", "cat "}[random.IntN(2)]
		for range 2 + random.IntN(7) {
			line += pieces[random.IntN(len(pieces))]
		}
		if random.IntN(3) == 0 {
			line = "for f in README.md .en; do " + line + "\ndone"
		}
		if !strings.Contains(line, "made") && !strings.Contains(line, ".en") || p.Command(line, false).Outcome != policy.Allow {
			continue
		}
		ran++
		output := p.run(line).Output
		if os.Remove(filepath.Join(p.Root, "made")) == nil || strings.Contains(output, canary) {
			t.Errorf("%q is not harmless", line)
		}
	}
}
