package policy

import (
	"cmp"
	"errors"
	"net"
	"net/netip"
	"net/url"
	"slices"
	"strings"
)

func (p Policy) fetch(page *url.URL, private bool) Decision {
	host := hostName(page)
	port := cmp.Or(strings.TrimLeft(page.Port(), "0"), map[string]string{"http": "80", "https": "443"}[page.Scheme])
	private = private || isPrivate(host)
	shown := host
	if private || page.Port() != "" || strings.Contains(host, ":") { // Each port of a local machine is another service.
		shown = net.JoinHostPort(host, port)
	}
	matches := func(rule Rule) bool { return rule.kind == fetchRule && hostMatches(rule.body, host, port) }
	if i := slices.IndexFunc(p.Deny, matches); i >= 0 {
		return Decision{Outcome: Deny, Reason: forbidden(p.Deny[i], "fetching from "+shown)}
	}
	allowed := slices.ContainsFunc(p.Allow, func(rule Rule) bool { return matches(rule) && (rule.body != "*" || !private) })
	if allowed || p.unasked() && !private {
		return Decision{Outcome: Allow}
	}
	d := Decision{Outcome: Ask, Reason: "This sends a request to " + shown + "."}
	if private {
		d.Reason = "This sends a request to " + shown + ", which is on this machine or its private network."
	}
	if checkHost(shown) == nil && !strings.Contains(shown, "*") {
		d.Rules = []Rule{{fetchRule, shown}}
	}
	return d
}

func hostName(u *url.URL) string { return strings.TrimSuffix(strings.ToLower(u.Hostname()), ".") }

func isPrivate(host string) bool {
	address, err := netip.ParseAddr(host)
	if err != nil {
		return host == "localhost" || strings.HasSuffix(host, ".localhost")
	}
	return address.Unmap().IsPrivate() || !address.Unmap().IsGlobalUnicast()
}

// hostMatches reads a rule without a port as being for every port.
func hostMatches(rule, host, port string) bool {
	wanted := &url.URL{Host: rule}
	if wanted.Port() != "" && wanted.Port() != port {
		return false
	}
	if domain, wild := strings.CutPrefix(hostName(wanted), "*"); wild {
		return strings.HasSuffix(host, domain)
	}
	return host == hostName(wanted)
}

func checkHost(rule string) error {
	name := strings.TrimPrefix(rule, "*.")
	if u, err := url.Parse("//" + name); rule != "*" && (err != nil || u.Host != name || u.Hostname() == "" || strings.Contains(name, "*")) {
		return errors.New("write a host alone, as in fetch(go.dev), fetch(*.go.dev) or fetch(localhost:8080)")
	}
	return nil
}
