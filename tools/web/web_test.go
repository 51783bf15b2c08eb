package web_test

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"net/url"
	"slices"
	"strings"
	"testing"
	"time"

	"sayso/tools/web"
)

// site is a server on loopback, which every name leads to.
type site struct {
	fetcher web.Fetcher
	server  *url.URL
	// log holds each question, look-up and request in order.
	log    []string
	refuse string
}

var errRefused = errors.New("refused")

func newSite(t *testing.T, handler http.HandlerFunc) *site {
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	s := &site{}
	s.server, _ = url.Parse(server.URL)
	s.fetcher = web.Fetcher{
		Lookup: func(_ context.Context, _, host string) ([]netip.Addr, error) {
			s.log = append(s.log, "look up "+host)
			return []netip.Addr{netip.MustParseAddr(s.server.Hostname())}, nil
		},
		Proxy:   http.ProxyURL(nil),
		Timeout: web.Timeout,
	}
	return s
}

func (s *site) fetch(t *testing.T, path string) (web.Page, error) {
	u, err := web.ParseURL("http://docs.test:" + s.server.Port() + path)
	if err != nil {
		t.Fatal(err)
	}
	return s.fetcher.Fetch(t.Context(), u, func(_ context.Context, u *url.URL, private bool) error {
		question := fmt.Sprint(u.Hostname(), " ", private)
		if s.log = append(s.log, question); question == s.refuse {
			return errRefused
		}
		return nil
	})
}

func TestPagesBecomeText(t *testing.T) {
	for _, c := range []struct{ contentType, body, want string }{
		{"text/html", `<h1>Title</h1><script>no()</script><p hidden>no</p><p>An <a href="https://x.test/a">link</a><img src="data:image/png;base64,AAAA"></p>`,
			"# Title\n\nAn [link](https://x.test/a)"},
		{"text/html", "<table><tr><th>a</th></tr><tr><td>1</td></tr></table>", "| a |\n|---|\n| 1 |"},
		{"text/html", "<table><tr><th colspan=2>a</th></tr><tr><td>1</td><td>2</td></tr></table>", "| a |  |\n|---|---|\n| 1 | 2 |"},
		{"text/html", "<table><tr><td colspan=3000 rowspan=3000>x</td></tr></table>", "x"},
		{"text/html", "<meta charset=iso-8859-1><p>caf\xe9", "café"},
		{"text/plain", strings.Repeat(" ", 2000) + "<b>é</b>\x1b[2J\r\n", strings.Repeat(" ", 2000) + "<b>é</b>\n"},
		{"application/json; charset=gbk", "\"\xd6\xd0\"", `"中"`},
	} {
		s := newSite(t, func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Content-Type", c.contentType)
			fmt.Fprint(w, c.body)
		})
		if page, err := s.fetch(t, "/"); err != nil || page.Text != c.want {
			t.Errorf("%q gave %q, %v", c.body, page.Text, err)
		}
	}
}

func TestEachHostIsJudgedByNameAndByAddressBeforeItIsReached(t *testing.T) {
	all := []string{"docs.test false", "look up docs.test", "docs.test true", "other.test false", "look up other.test", "other.test true"}
	for refuse, want := range map[string]struct{ steps, requests int }{"": {6, 2}, all[0]: {1, 0}, all[2]: {3, 0}, all[3]: {4, 1}, all[5]: {6, 1}} {
		requests := make(chan string, 2)
		s := newSite(t, func(w http.ResponseWriter, r *http.Request) {
			if requests <- r.Host; r.URL.Path == "/" {
				http.Redirect(w, r, "http://"+strings.Replace(r.Host, "docs", "other", 1)+"/end", http.StatusFound)
			}
		})
		s.refuse = refuse
		_, err := s.fetch(t, "/")
		if errors.Is(err, errRefused) != (refuse != "") || !slices.Equal(s.log, all[:want.steps]) || len(requests) != want.requests {
			t.Errorf("refusing %q: %v after %q and %d requests", refuse, err, s.log, len(requests))
		}
	}
}

func TestLimitsAreNamed(t *testing.T) {
	s := newSite(t, func(w http.ResponseWriter, r *http.Request) {
		switch r.URL.Path {
		case "/loop":
			http.Redirect(w, r, "/loop", http.StatusFound)
		case "/file":
			http.Redirect(w, r, "file:///absent", http.StatusFound)
		case "/binary":
			fmt.Fprint(w, "\x00\x01")
		case "/endless":
			for r.Context().Err() == nil {
				fmt.Fprint(w, strings.Repeat("x", 1<<16))
			}
		case "/slow":
			_ = http.NewResponseController(w).Flush()
			<-r.Context().Done()
		}
	})
	for _, c := range [][2]string{
		{"/loop", "limit of 5 times"}, {"/file", "not an http"}, {"/binary", "not text"}, {"/endless", "limit of 5 MB"}, {"/slow", "limit of 300ms"},
	} {
		if c[0] == "/slow" {
			s.fetcher.Timeout = 300 * time.Millisecond
		}
		if _, err := s.fetch(t, c[0]); err == nil || !strings.Contains(err.Error(), c[1]) {
			t.Errorf("%s: %v", c[0], err)
		}
	}
	for _, address := range []string{"file:///absent", "ftp://docs.test", "http://user:word@docs.test", "http://", "http://a b"} {
		if _, err := web.ParseURL(address); err == nil {
			t.Errorf("%s is accepted", address)
		}
	}
}

func TestAProxyServesNamesThatCannotBeLookedUp(t *testing.T) {
	s := newSite(t, func(w http.ResponseWriter, r *http.Request) { fmt.Fprint(w, r.URL.Hostname()) })
	s.fetcher.Proxy = http.ProxyURL(s.server)
	s.fetcher.Lookup = func(context.Context, string, string) ([]netip.Addr, error) { return nil, errors.New("no such host") }
	if page, err := s.fetch(t, "/"); err != nil || page.Text != "docs.test" || !slices.Equal(s.log, []string{"docs.test false"}) {
		t.Errorf("%+v, %v after %q", page, err, s.log)
	}
}
