package sandbox

import (
	"context"
	"io/fs"
	"os"
	"os/user"
	"path/filepath"
	"slices"
	"strings"

	"sayso/tools/ignore"
	"sayso/tools/sandbox/jail"
	"sayso/tools/workspace"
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

// ignoredDepth is how far into an ignored folder secrets files are looked for. It finds
// secrets/prod/db.key, but spares the time and the certificates of installed packages.
const ignoredDepth = 2

func (p *planner) hideSecrets(ctx context.Context) {
	for _, dir := range slices.Concat(p.d.o.Hidden, []string{p.d.o.Dir, p.d.o.CacheDir}) {
		p.hide(dir)
	}
	for _, path := range p.maskedPaths() {
		p.hide(path)
	}
	for _, path := range sockets() {
		p.hide(path)
	}
	if p.d.o.Secret == nil {
		return
	}
	for _, top := range p.d.o.Workspace.Dirs() {
		p.hideSecretsBelow(ctx, top, diskRules.Start(top), 0)
	}
	// A package of a larger repository often reads the .env at its top.
	for dir := p.d.o.Workspace.Root(); dir != "/"; {
		if dir = filepath.Dir(dir); !slices.Contains(p.covered, dir) {
			p.hideSecretsIn(dir)
		}
	}
}

// maskedPaths expands the list for every place that it can mean.
func (p *planner) maskedPaths() []string {
	// HOME may have been pointed elsewhere, and ssh for one does not go by it.
	var accountHome string
	if account, err := user.Current(); err == nil && account.HomeDir != p.getenv("HOME") {
		accountHome = account.HomeDir
	}
	var paths []string
	for _, mask := range masks {
		paths = append(paths, p.expand(mask))
		if mask == "$KUBECONFIG" {
			paths = append(paths, filepath.SplitList(p.expand(mask))...)
		}
		if rest, ok := strings.CutPrefix(mask, "~/"); ok && accountHome != "" {
			paths = append(paths, filepath.Join(accountHome, rest))
		}
		for usual, variable := range map[string]string{"~/.config/": "$XDG_CONFIG_HOME/", "~/.local/share/": "$XDG_DATA_HOME/", "~/.cache/": "$XDG_CACHE_HOME/"} {
			if rest, ok := strings.CutPrefix(mask, usual); ok {
				paths = append(paths, p.expand(variable+rest))
			}
		}
	}
	return paths
}

// hideSecretsBelow looks at the real files only: one that the draft made holds nothing of the user's.
// depth counts the ignored folders on the way to dir, and outer holds the ignore rules around it.
func (p *planner) hideSecretsBelow(ctx context.Context, dir string, outer *ignore.Rules, depth int) {
	entries := p.hideSecretsIn(dir)
	rules := diskRules.Enter(outer, dir, entries)
	for _, entry := range entries {
		if !entry.IsDir() || entry.Name() == ".git" || entry.Name() == "node_modules" {
			continue
		}
		child, childDepth := filepath.Join(dir, entry.Name()), depth
		if depth > 0 || rules.Match(child, true) {
			childDepth++
		}
		if childDepth <= ignoredDepth && !p.isHidden(child) && ctx.Err() == nil {
			p.hideSecretsBelow(ctx, child, rules, childDepth)
		}
	}
}

var diskRules = ignore.Loader{Lstat: os.Lstat, Read: func(path string) []byte {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() || info.Size() > workspace.MaxFileSize {
		return nil
	}
	data, _ := os.ReadFile(path) // Without its rules, more is looked at.
	return data
}}

func (p *planner) isHidden(dir string) bool {
	return slices.Contains(p.mounts, jail.Mount{Kind: jail.Hide, Target: dir})
}

func (p *planner) hideSecretsIn(dir string) []fs.DirEntry {
	entries, _ := os.ReadDir(dir) // What sayso cannot list, it cannot mask.
	for _, entry := range entries {
		if entry.IsDir() {
			continue
		}
		// A folder called .env is a Python environment, also behind a link.
		if path := filepath.Join(dir, entry.Name()); p.d.o.Secret(p.d.name(path)) && !isFolder(resolved(path)) {
			p.hide(path)
			p.secrets = append(p.secrets, resolved(path))
		}
	}
	return entries
}

// sockets lists the sockets that have a path now. Before its version 9, Landlock lets any of them be reached.
func sockets() []string {
	table, _ := os.ReadFile("/proc/net/unix") // Probe has found /proc to work.
	paths := mountPoints()                    // a container gets its host's sockets as mounts
	for line := range strings.Lines(string(table)) {
		if _, path, ok := strings.Cut(line, " /"); ok {
			paths = append(paths, "/"+strings.TrimSuffix(path, "\n"))
		}
	}
	slices.Sort(paths)
	return slices.DeleteFunc(slices.Compact(paths), func(path string) bool {
		info, err := os.Lstat(path)
		return err != nil || info.Mode()&fs.ModeSocket == 0
	})
}
