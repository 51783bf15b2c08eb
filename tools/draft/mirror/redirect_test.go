package mirror

import "testing"

func TestOnlyWholePathsAreReplaced(t *testing.T) {
	for text, want := range map[string]string{
		"/app":                         "/copy/app",
		"cd /app && cat '/app/a'":      "cd /copy/app && cat '/copy/app/a'",
		"/app/bin:/app/lib":            "/copy/app/bin:/copy/app/lib",
		"-I/app/h --root=/app":         "-I/copy/app/h --root=/copy/app",
		"file:///app/a":                "file:///copy/app/a",
		"/apple /app.old /app-2 /appé": "",
		"./app src/app ~/app /x/app":   "",
		"http://localhost/app":         "",
		"/copy/app/a":                  "",
	} {
		if want == "" {
			want = text
		}
		if got := replacePath(text, "/app", "/copy/app"); got != want {
			t.Errorf("%q became %q, want %q", text, got, want)
		}
	}
}
