package wire

import (
	"cmp"
	"crypto/tls"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"strings"
	"unicode"

	"sayso/agent/llm"
)

const maxSaidBytes = 600

// explain turns any failure into an error for the user, and is the only way out for one.
// It keeps no link to the original, which may hold the key.
func (s *Server) explain(err error) *llm.Error {
	fault := *s.describe(err)
	fault.Cause = s.secrets.Replace(fault.Cause)
	fault.Hint = s.secrets.Replace(fault.Hint)
	fault.Said = oneLine(s.secrets.Replace(fault.Said))
	s.log("! %v", &fault)
	return &fault
}

func oneLine(text string) string {
	text = strings.Join(strings.FieldsFunc(text, func(r rune) bool { return unicode.IsSpace(r) || unicode.IsControl(r) }), " ")
	if len(text) > maxSaidBytes {
		text = text[:maxSaidBytes] + "…"
	}
	return strings.ToValidUTF8(text, "")
}

func (s *Server) describe(err error) *llm.Error {
	host := s.base.Host
	if fault, ok := errors.AsType[*llm.Error](err); ok {
		return fault
	}
	if refusal, ok := errors.AsType[*serverError](err); ok {
		return s.describeRefusal(refusal)
	}
	if stall, ok := errors.AsType[*stallError](err); ok {
		return &llm.Error{Kind: llm.Transient, Cause: "the reply stalled: " + host + " " + stall.Error()}
	}
	if garbled, ok := errors.AsType[*garbledError](err); ok {
		return &llm.Error{Kind: llm.Transient, Cause: host + " sent a reply that cannot be read", Said: garbled.Error()}
	}
	if foreign, ok := errors.AsType[*foreignError](err); ok {
		fault := &llm.Error{Kind: llm.Transient, Cause: s.address + " sent something other than a model's reply", Said: plainWords(foreign.Error())}
		if !s.answered.Load() {
			fault.Kind = llm.WrongAddress
			fault.Hint = s.addressHint()
		}
		return fault
	}
	if request, ok := errors.AsType[*url.Error](err); ok {
		return s.describeConnection(request.Err)
	}
	fault := &llm.Error{Kind: llm.Transient, Cause: "the reply from " + host + " was cut off"}
	if !errors.Is(err, io.ErrUnexpectedEOF) {
		fault.Said = err.Error()
	}
	return fault
}

// describeConnection explains a failure before any response.
func (s *Server) describeConnection(err error) *llm.Error {
	fault := &llm.Error{Kind: llm.Unreachable, Cause: "cannot reach " + s.address, Said: err.Error()}
	operation, _ := errors.AsType[*net.OpError](err)
	_, untrusted := errors.AsType[*tls.CertificateVerificationError](err)
	_, notTLS := errors.AsType[tls.RecordHeaderError](err)
	switch {
	case untrusted:
		fault.Hint = "If you trust this server, add its certificate to the system's roots, or name it in SSL_CERT_FILE."
	case strings.Contains(fault.Said, "invalid header field"):
		fault.Kind = llm.BadKey
		fault.Hint = "The key or a header holds a character that HTTP does not allow: copy it again."
	case operation != nil && operation.Op == "proxyconnect":
		fault.Hint = proxyHint
	// Of a proxy's refusal to make a tunnel, Go keeps only the words of its status line.
	case operation == nil && mentions(strings.ToLower(fault.Said), "proxy authentication", "forbidden"):
		fault.Cause = "the proxy refused a connection to " + s.base.Host
		fault.Hint = proxyHint
	case errors.Is(err, http.ErrSchemeMismatch), notTLS && !s.answered.Load():
		fault.Hint = "Start the base URL with http://."
	case operation != nil && operation.Op == "dial" && strings.Contains(fault.Said, "refused"):
		fault.Said = "connection refused"
		fault.Hint = "Start the server, or check the base URL and its port."
	case operation != nil && operation.Op == "dial" && !s.answered.Load():
		fault.Hint = "Check the base URL and your network."
	default:
		// The connection broke, or the network has gone since the last reply.
		fault.Kind = llm.Transient
		fault.Cause = "the connection to " + s.base.Host + " failed"
	}
	return fault
}

func (s *Server) describeRefusal(e *serverError) *llm.Error {
	message, inner := wordsIn(string(e.body), 0)
	text := strings.ToLower(string(e.body))
	rule := s.ruleFor(cmp.Or(e.status, inner), text)
	fault := &llm.Error{Kind: rule.kind, Status: e.status, Said: message}
	if e.header.Get("X-Should-Retry") == "false" && fault.Kind == llm.Transient {
		fault.Kind = llm.Refused
	}
	host := s.base.Host
	switch fault.Kind {
	case llm.BadKey:
		fault.Cause, fault.Hint = s.keyFault()
	case llm.Quota:
		fault.Cause = "the account at " + host + " is out of credit or quota"
		fault.Hint = "Add credit or raise the limit there, or choose another provider."
	case llm.UnknownModel:
		fault.Cause = fmt.Sprintf("%s does not offer the model %q", host, s.endpoint.Model)
		fault.Hint = "Pick one from the server's list with /model, or correct --model."
	case llm.Overflow:
		fault.Window = numberIn(text, windowPattern)
		fault.Cause = overflowCause
		fault.Hint = overflowHint
	case llm.WrongAddress:
		fault.Cause = "no model API was found at " + s.address
		fault.Hint = s.addressHint()
		if target, err := s.base.Parse(e.header.Get("Location")); err == nil && e.status/100 == 3 {
			fault.Cause = s.address + " redirects to " + publicAddress(target)
			fault.Said = ""
			fault.Hint = "The key is not sent on. If you trust that address, make it the base URL."
		}
	case llm.Transient:
		fault.Cause = host + " reported a fault"
		fault.RetryAfter = retryAfter(e.header, text)
	default:
		fault.Cause = host + " refused the request"
	}
	fault.Cause = cmp.Or(strings.Replace(rule.cause, "HOST", host, 1), fault.Cause)
	fault.Hint = cmp.Or(rule.hint, fault.Hint)
	if e.status != 0 {
		fault.Cause += fmt.Sprintf(" (%d)", e.status)
	}
	return fault
}

func (s *Server) keyFault() (cause, hint string) {
	cause, hint = " refused the API key", "Check "+s.endpoint.KeyEnv
	if s.endpoint.Key == "" {
		cause, hint = " needs an API key", "Set "+s.endpoint.KeyEnv
	}
	if s.endpoint.KeyEnv == "" {
		hint = "Name the key's variable in the setting providers." + s.endpoint.Provider + ".api_key_env"
	}
	return s.base.Host + cause, hint + ", or give a key with /model."
}

func (s *Server) addressHint() string {
	return "Check the base URL, which usually ends in /v1, and that the server speaks the " + cmp.Or(s.endpoint.API, "chat") + " API (--api)."
}
