package policy

import (
	"regexp"
	"slices"
	"strings"
	"sync"
)

// readGitHub allows all that onlyReadsGitHub accepts. It is not a given, as gh uses the network and the user's login.
var readGitHub = Rule{githubRule, "read"}

var jqEnvironment = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(^|[^.\w])env\b|\$\s*ENV`) })

// onlyReadsGitHub reports whether gh, with these arguments, only looks at the user's usual host.
func onlyReadsGitHub(args []word) bool {
	if len(args) < 2 || leavesGitHub(args) {
		return false
	}
	noun, verb := args[0].text, args[1].text
	switch noun {
	case "api":
		return isAPIRead(args[1:])
	case "search":
		return true
	case "repo":
		return oneOf(verb, "view list") && !slices.ContainsFunc(args[2:], func(w word) bool { return namesHost(w.text) && !strings.Contains(w.text, " ") })
	}
	return oneOf(noun, "pr issue run release workflow label") && oneOf(verb, "view list diff checks status")
}

// leavesGitHub looks for a browser, another host, or a filter that shows the environment. Not every
// option that takes a value is known, so each word is tried as an option.
func leavesGitHub(args []word) bool {
	for i, arg := range args {
		if strings.Contains(arg.text, "://") && !strings.HasPrefix(arg.text, "https://github.com/") {
			return true
		}
		if !arg.isFlag() {
			continue
		}
		options, wantsValue := grammar{valued: "-R -q --repo --jq"}.split(arg.text)
		if wantsValue && i+1 < len(args) {
			options[len(options)-1].value = args[i+1].text
		}
		if slices.ContainsFunc(options, func(o option) bool {
			return oneOf(o.name, "-w --web --hostname") ||
				oneOf(o.name, "-R --repo") && namesHost(o.value) ||
				oneOf(o.name, "-q --jq") && jqEnvironment().MatchString(o.value)
		}) {
			return true
		}
	}
	return false
}

// namesHost reports whether a repository is given as more than OWNER/NAME.
func namesHost(repository string) bool {
	return strings.Count(repository, "/") > 1 || strings.ContainsAny(repository, ":@")
}

// isAPIRead accepts a GET, and a GraphQL request without a mutation.
func isAPIRead(args []word) bool {
	const fields = "-f -F --raw-field --field"
	const valued = fields + " -X -H -q -t --method --header --jq --template --cache"
	a, refused := grammar{valued: valued}.sort(args)
	if refused != "" || len(a.operands) != 1 || !a.only(valued+" -i --include --paginate --slurp --silent") {
		return false
	}
	endpoint, _, _ := strings.Cut(a.operands[0].text, "?")
	if Secret(endpoint) || strings.Contains(a.operands[0].text, "mutation") || endpoint != "graphql" && strings.Contains(endpoint, "graphql") {
		return false
	}
	for _, o := range a.options {
		value := strings.ToLower(o.value)
		switch {
		case oneOf(o.name, "-X --method") && value != "get",
			oneOf(o.name, "-H --header") && !strings.HasPrefix(value, "accept:") && !strings.HasPrefix(value, "x-github-api-version:"),
			oneOf(o.name, fields) && (strings.Contains(value, "=@") || strings.Contains(value, "mutation")): // @ sends a file.
			return false
		}
	}
	// Without a method, a field makes it a POST.
	return endpoint == "graphql" || !a.has(fields) || a.has("-X --method")
}
