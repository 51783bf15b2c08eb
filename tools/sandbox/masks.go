package sandbox

import (
	"os"
	"os/user"
	"path/filepath"
	"slices"
	"strings"
)

// masks are the places where keys and tokens are kept. Commands find them empty. docs/draft.md has the same list.
var masks = []string{
	"~/.ssh", "~/.gnupg", "~/.password-store", "~/.pki", "~/.local/share/keyrings", "~/.local/share/kwalletd",
	"$GNUPGHOME", "$PASSWORD_STORE_DIR", "~/.Xauthority", "$XAUTHORITY", "~/.config/op", "~/.config/sops", "~/.config/age",

	"~/.aws", "~/.azure", "~/.kube", "~/.docker", "~/.oci", "~/.config/gcloud", "~/.config/doctl", "~/.config/rclone",
	"~/.config/containers/auth.json", "~/.vault-token", "~/.terraformrc", "~/.terraform.d/credentials.tfrc.json", "~/.s3cfg",
	"$KUBECONFIG", "$DOCKER_CONFIG", "$AWS_SHARED_CREDENTIALS_FILE", "$GOOGLE_APPLICATION_CREDENTIALS",

	"~/.netrc", "$NETRC", "~/.git-credentials", "~/.config/git/credentials", "~/.config/gh", "~/.config/glab-cli", "~/.config/hub",
	"~/.pgpass", "~/.my.cnf",

	"~/.npmrc", "~/.pypirc", "~/.gem/credentials", "~/.cargo/credentials", "~/.cargo/credentials.toml", "$CARGO_HOME/credentials.toml",
	"~/.m2/settings.xml", "~/.gradle/gradle.properties", "~/.cache/huggingface/token", "~/.cache/huggingface/stored_tokens",

	"~/.claude", "~/.claude.json", "~/.codex", "~/.gemini", "~/.config/github-copilot", "~/.local/share/opencode",

	"~/.mozilla", "~/.thunderbird", "~/.config/google-chrome", "~/.config/chromium", "~/.config/BraveSoftware", "~/.config/microsoft-edge",

	"~/.bash_history", "~/.zsh_history", "~/.local/share/fish/fish_history", "~/.python_history", "~/.psql_history", "~/.mysql_history",

	"/etc/shadow", "/etc/gshadow", "/etc/ssl/private", "/etc/ssh/ssh_host_rsa_key", "/etc/ssh/ssh_host_ecdsa_key", "/etc/ssh/ssh_host_ed25519_key",
}

// Masked returns the places where the user's keys and tokens may be, for a command with this environment.
func Masked(env []string) []string {
	e := environment(env)
	// HOME may have been pointed elsewhere, and ssh for one does not go by it.
	var accountHome string
	if account, err := user.Current(); err == nil && account.HomeDir != e.getenv("HOME") {
		accountHome = account.HomeDir
	}
	var paths []string
	for _, mask := range masks {
		paths = append(paths, e.expand(mask))
		if mask == "$KUBECONFIG" {
			paths = append(paths, filepath.SplitList(e.expand(mask))...)
		}
		if rest, ok := strings.CutPrefix(mask, "~/"); ok && accountHome != "" {
			paths = append(paths, filepath.Join(accountHome, rest))
		}
		for usual, variable := range map[string]string{"~/.config/": "$XDG_CONFIG_HOME/", "~/.local/share/": "$XDG_DATA_HOME/", "~/.cache/": "$XDG_CACHE_HOME/"} {
			if rest, ok := strings.CutPrefix(mask, usual); ok {
				paths = append(paths, e.expand(variable+rest))
			}
		}
	}
	return slices.DeleteFunc(sparingScripts(paths), func(path string) bool { return path == "" })
}

// sparingScripts masks another assistant's folder entry by entry, as the user's hooks and skills run from there.
func sparingScripts(paths []string) (masked []string) {
	isScript := func(entry os.DirEntry) bool {
		return slices.Contains([]string{"hooks", "skills", "scripts"}, entry.Name()) || slices.Contains([]string{".sh", ".py", ".js"}, filepath.Ext(entry.Name()))
	}
	for _, path := range paths {
		var entries []os.DirEntry
		if name := filepath.Base(path); name == ".claude" || name == ".codex" {
			entries, _ = os.ReadDir(path) // What cannot be listed is masked whole.
		}
		if !slices.ContainsFunc(entries, isScript) {
			masked = append(masked, path)
			continue
		}
		for _, entry := range slices.DeleteFunc(entries, isScript) {
			masked = append(masked, filepath.Join(path, entry.Name()))
		}
	}
	return masked
}
