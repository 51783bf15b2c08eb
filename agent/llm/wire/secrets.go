package wire

import (
	"cmp"
	"encoding/json"
	"fmt"
	"net/url"
	"slices"
	"strings"
	"sync"
	"time"

	"sayso/config"
)

// Anything shorter is a placeholder for a server that needs no key, and hiding it would only garble words.
const shortestSecret = 5

// secretsOf returns a replacer that hides the key, and whatever in the headers or address looks like one.
func secretsOf(e config.Endpoint, base *url.URL) *strings.Replacer {
	password, _ := base.User.Password()
	secrets := []string{e.Key, password}
	for name, value := range e.Headers {
		if namesSecret(name) {
			_, credential, _ := strings.Cut(value, " ")
			secrets = append(secrets, value, credential)
		}
	}
	for name, values := range base.Query() {
		if namesSecret(name) {
			secrets = append(secrets, values...)
		}
	}
	// The longest goes first, in case one begins another.
	slices.SortFunc(secrets, func(a, b string) int { return cmp.Compare(len(b), len(a)) })
	var pairs []string
	for _, secret := range secrets {
		if len(secret) >= shortestSecret {
			inJSON, _ := json.Marshal(secret) // A string always encodes.
			for _, form := range []string{secret, string(inJSON[1 : len(inJSON)-1]), url.QueryEscape(secret), strings.ReplaceAll(secret, "/", `\/`)} {
				pairs = append(pairs, form, "[key]")
			}
		}
	}
	return strings.NewReplacer(pairs...)
}

func namesSecret(name string) bool {
	return mentions(strings.ToLower(name), "key", "auth", "token", "secret", "password", "cookie", "sig", "code")
}

func publicAddress(u *url.URL) string {
	return (&url.URL{Scheme: u.Scheme, Host: u.Host, Path: u.Path}).String()
}

// debugLock keeps entries whole when several clients share one log.
var debugLock sync.Mutex

// log writes an entry to the debug log. Request headers never go there.
func (s *Server) log(format string, args ...any) {
	if s.debug == nil {
		return
	}
	entry := s.secrets.Replace(strings.TrimSpace(fmt.Sprintf(format, args...)))
	debugLock.Lock()
	defer debugLock.Unlock()
	fmt.Fprintln(s.debug, time.Now().Format("15:04:05.000"), entry)
}
