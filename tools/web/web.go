// Package web fetches a page for a model: within limits, only from hosts that are permitted, and as text.
package web

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"slices"
	"strings"
	"time"
)

// The limits of one fetch. The time is that of each request, so it leaves out the wait for a permission.
const (
	MaxBytes     = 5 << 20
	MaxRedirects = 5
	Timeout      = 30 * time.Second
)

// Permit decides on a request. It is asked before the host's name is looked up, and again, with private
// set, if that leads to an address of this machine or its network.
type Permit func(ctx context.Context, u *url.URL, private bool) error

// Fetcher gets pages. Its fields are the parts of the system that it depends on.
type Fetcher struct {
	Lookup  func(ctx context.Context, network, host string) ([]netip.Addr, error)
	Proxy   func(*http.Request) (*url.URL, error)
	Timeout time.Duration
}

// System returns the fetcher that uses the system's resolver and the proxy variables.
func System() Fetcher {
	return Fetcher{Lookup: net.DefaultResolver.LookupNetIP, Proxy: http.ProxyFromEnvironment, Timeout: Timeout}
}

// Page is an answer, which may be an error page.
type Page struct {
	// URL is where the redirects led.
	URL    *url.URL
	Status int
	Text   string
}

// ParseURL reads an http or https address. One without a scheme gets https.
func ParseURL(address string) (*url.URL, error) {
	if address = strings.TrimSpace(address); !strings.Contains(address, "://") {
		address = "https://" + address
	}
	u, err := url.Parse(address)
	if err != nil {
		return nil, fmt.Errorf("%.200q is not a valid URL", address)
	}
	return u, checkURL(u)
}

func checkURL(u *url.URL) error {
	switch {
	case u.Scheme != "http" && u.Scheme != "https" || u.Hostname() == "":
		return fmt.Errorf("%.200q is not an http or https URL", u.Redacted())
	case u.User != nil:
		return errors.New("a URL with a user name or password is not fetched")
	}
	return nil
}

// Fetch gets a page, following redirects.
func (f Fetcher) Fetch(ctx context.Context, u *url.URL, permit Permit) (Page, error) {
	for range MaxRedirects + 1 {
		got, err := f.get(ctx, u, permit)
		if err != nil {
			return Page{}, err
		}
		location := got.header.Get("Location")
		next, err := u.Parse(location)
		if err != nil || location == "" || got.status/100 != 3 {
			text, err := toText(got.body, got.header.Get("Content-Type"), u)
			return Page{URL: u, Status: got.status, Text: text}, err
		}
		if err := checkURL(next); err != nil {
			return Page{}, fmt.Errorf("%s redirects, but %w", u.Host, err)
		}
		u = next
	}
	return Page{}, fmt.Errorf("the page redirects more often than the limit of %d times", MaxRedirects)
}

// answer is a response that has been read.
type answer struct {
	status int
	header http.Header
	body   []byte
}

// get makes one request.
func (f Fetcher) get(ctx context.Context, u *url.URL, permit Permit) (answer, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, u.String(), nil)
	if err != nil {
		return answer{}, err
	}
	request.Header.Set("User-Agent", "sayso")
	request.Header.Set("Accept", "text/markdown, text/html;q=0.9, */*;q=0.8")
	transport, err := f.transport(request, permit)
	if err != nil {
		return answer{}, err
	}
	timed, cancel := context.WithTimeoutCause(ctx, f.Timeout, fmt.Errorf("it took longer than the limit of %v", f.Timeout))
	defer cancel()
	response, err := transport.RoundTrip(request.WithContext(timed))
	if err != nil {
		return answer{}, fmt.Errorf("cannot fetch from %s: %w", u.Host, err)
	}
	defer response.Body.Close()
	body, err := io.ReadAll(io.LimitReader(response.Body, MaxBytes+1))
	if err != nil {
		return answer{}, fmt.Errorf("cannot fetch from %s: %w", u.Host, err)
	}
	if len(body) > MaxBytes {
		return answer{}, fmt.Errorf("the page is over the limit of %d MB", MaxBytes>>20)
	}
	return answer{response.StatusCode, response.Header, body}, nil
}

// transport has a request permitted, and returns a way to the very addresses that were judged.
func (f Fetcher) transport(request *http.Request, permit Permit) (*http.Transport, error) {
	ctx := request.Context()
	u := request.URL
	// Looking a name up already tells it to whoever runs its name server.
	if err := permit(ctx, u, false); err != nil {
		return nil, err
	}
	proxy, err := f.Proxy(request)
	if err != nil {
		return nil, err
	}
	timed, cancel := context.WithTimeout(ctx, f.Timeout)
	defer cancel()
	addresses, err := f.Lookup(timed, "ip", u.Hostname())
	if err != nil && proxy == nil { // Behind a proxy, outside names often cannot be looked up.
		return nil, fmt.Errorf("cannot find the host %s: %w", u.Hostname(), err)
	}
	if slices.ContainsFunc(addresses, private) {
		if err := permit(ctx, u, true); err != nil {
			return nil, err
		}
	}
	transport := &http.Transport{Proxy: http.ProxyURL(proxy), DisableKeepAlives: true, ForceAttemptHTTP2: true}
	if proxy == nil {
		transport.DialContext = func(ctx context.Context, _, target string) (net.Conn, error) {
			return dial(ctx, addresses, target, f.Timeout/3)
		}
	}
	return transport, nil
}

// dial tries each address in turn, at the port of target.
func dial(ctx context.Context, addresses []netip.Addr, target string, each time.Duration) (net.Conn, error) {
	_, port, err := net.SplitHostPort(target)
	dialer := net.Dialer{Timeout: each}
	for _, address := range addresses {
		var conn net.Conn
		if conn, err = dialer.DialContext(ctx, "tcp", net.JoinHostPort(address.Unmap().String(), port)); err == nil {
			return conn, nil
		}
	}
	return nil, err
}

// sharedSpace is used by carriers, VPNs and some clouds' own services.
var sharedSpace = netip.MustParsePrefix("100.64.0.0/10")

func private(address netip.Addr) bool {
	address = address.Unmap()
	return !address.IsGlobalUnicast() || address.IsPrivate() || sharedSpace.Contains(address)
}
