package connect_test

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log"
	"net"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"sayso/agent/llm"
	"sayso/agent/llm/connect"
	"sayso/agent/llm/scripted"
	"sayso/config"
)

func TestErrorsNameCauseAndHint(t *testing.T) {
	for _, c := range []struct {
		status int
		body   string
		kind   llm.ErrorKind
		want   string
	}{
		{401, `{"error":{"message":"Incorrect key.","code":"invalid_api_key"}}`, llm.BadKey, "refused the API key (401): Incorrect key. Check WORK_KEY"},
		{400, `[{"error":{"code":400,"message":"API key not valid."}}]`, llm.BadKey, "(400): API key not valid. Check WORK_KEY"},
		{403, `{"message":"Forbidden"}`, llm.Refused, "Forbidden. Check that the key"},
		{429, `{"error":{"message":"Out.","type":"insufficient_quota"}}`, llm.Quota, "Add credit"},
		{402, `{"error":"pay"}`, llm.Quota, "pay"},
		{400, `{"type":"error","error":{"message":"Your credit balance is too low"}}`, llm.Quota, "too low"},
		{404, `{"error":{"message":"model \"m\" not found, try pulling it first"}}`, llm.UnknownModel, "/model"},
		{404, `{"error":{"type":"not_found_error","message":"model: m"}}`, llm.UnknownModel, `the model "m"`},
		{404, "{\"object\":\"error\",\"message\":\"The model `m` does not exist.\"}", llm.UnknownModel, "does not exist"},
		{400, `{"error":{"message":"m is not a valid model ID"}}`, llm.UnknownModel, "/model"},
		{429, `{"error":{"message":"Out.","details":[{"quotaId":"GenerateRequestsPerDayPerProject"}]}}`, llm.Quota, "Add credit"},
		{402, `{"error":{"message":"Held.","metadata":{"reason":"in_flight_budget_exhausted"}}}`, llm.Transient, "limiting the rate"},
		{429, `{"error":{"code":"insufficient_quota","message":"You exceeded your current quota. See https://help.aliyun.com/zh/model-studio/error-code#token-limit"}}`, llm.Transient, "limiting the rate"},
		{429, `{"type":"error","error":{"type":"rate_limit_error","message":"You will regain access on 2027-02-01.","details":{"error_code":"enforced_spend_limit_reached"}}}`, llm.Quota, "2027-02-01"},
		{429, `{"error":{"message":"Rate limit exceeded: free-models-per-day","code":429}}`, llm.Quota, "free-models-per-day"},
		{429, `{"error":{"message":"Request too large for gpt-4o on tokens per min (TPM): Limit 30000, Requested 342389"}}`, llm.Overflow, "account's limit of tokens a minute"},
		{429, `{"error":{"message":"Rate limit reached for gpt-4o on tokens per min (TPM): Limit 30000, Used 29000, Requested 2000"}}`, llm.Transient, "limiting the rate"},
		{413, `{"error":{"code":"rate_limit_exceeded","message":"Request too large for model m on tokens per minute (TPM): Limit 8000, Requested 14137"}}`, llm.Overflow, "!context window"},
		{413, `{"type":"error","error":{"type":"request_too_large","message":"Request exceeds the maximum size"}}`, llm.Overflow, "the request is larger than"},
		{402, `{"error":{"message":"You requested up to 65536 tokens, but can only afford 90"}}`, llm.Quota, "max_output"},
		{400, `{"error":{"code":"content_policy_violation","message":"No."}}`, llm.Refused, "Reword"},
		{404, `{"error":{"message":"No endpoints found that support image input"}}`, llm.Refused, "image input"},
		{407, "Proxy Authentication Required", llm.Refused, "HTTPS_PROXY"},
		{404, `{"error":"route /v1/models not found"}`, llm.WrongAddress, "Check the base URL"},
		{404, "404 page not found", llm.WrongAddress, "Check the base URL"},
		{200, `{"error":"Unexpected endpoint or method."}`, llm.WrongAddress, "Check the base URL"},
		{200, "<!doctype html>\n<html><title>Sign in</title></html>", llm.WrongAddress, "a web page titled “Sign in”. Check the base URL"},
		{200, "It works", llm.WrongAddress, "It works"},
		{200, `{"status":"ok"}`, llm.WrongAddress, `{"status":"ok"}`},
		{502, "<html><h1>Bad Gateway</h1></html>", llm.Transient, "(502): a web page titled “Bad Gateway”"},
		{408, "slow", llm.Transient, "slow"},
		{529, `{"error":{"message":"Overloaded"}}`, llm.Transient, "Overloaded"},
		{429, `{"error":{"message":"Rate limit for model m: too many input tokens"}}`, llm.Transient, "limiting the rate"},
		{500, `{"error":{"message":"tools param requires --jinja flag"}}`, llm.Refused, "Start llama-server with --jinja"},
		{400, `{"error":{"message":"\"auto\" tool choice requires --enable-auto-tool-choice"}}`, llm.Refused, "Start vLLM"},
		{400, `{"error":{"message":"m does not support tools"}}`, llm.Refused, "Choose a model that can call tools"},
		{400, `{"error":{"message":"Unsupported value for reasoning_effort"}}`, llm.Refused, "/effort"},
		{422, `{"message":{"detail":[{"msg":"Field required"}]}}`, llm.Refused, "(422): Field required"},
		{400, `{"error":{"message":"Provider returned error","metadata":{"raw":"{\"error\":{\"message\":\"no\\u001b[2J\"}}"}}}`, llm.Refused, "Provider returned error: no [2J"},
	} {
		t.Run(c.body, func(t *testing.T) {
			eachAPI(t, func(t *testing.T, api string) {
				_, e := serve(t, api, scripted.Reply{Status: c.status, Raw: c.body})
				e.Key, e.KeyEnv = "the-key", "WORK_KEY"
				_, _, err := stream(t, connect.New(e, nil), asking())
				holds(t, faultOf(t, err, c.kind).Error(), c.want)
			})
		})
	}
}

func TestOverflowGivesTheWindow(t *testing.T) {
	for said, window := range map[string]int{
		"Your input exceeds the context window of this model.":                                   0,
		"prompt is too long: 210000 tokens > 200000 maximum":                                     200000,
		"input length and `max_tokens` exceed context limit: 190000 + 32000 > 200000":            200000,
		"This model's maximum context length is 65536 tokens. However, you requested 70000":      65536,
		"prompt too long; exceeded max context length by 12 tokens":                              0,
		"the prompt is longer than the context length":                                           0,
		"request (5000 tokens) exceeds the available context size (4096 tokens), try more":       4096,
		"The input token count (1200000) exceeds the maximum number of tokens allowed (1048576)": 1048576,
		"This model's maximum prompt length is 131072 but the request contains 140000 tokens.":   131072,
		"invalid params, context window exceeds limit":                                           0,
		"prompt token count of 70211 exceeds the limit of 64000":                                 64000,
		"Request too large for m on tokens per minute (TPM): Limit 8000, Requested 14137":        8000,
		"Please reduce the length of the messages or completion.":                                0,
		"Prompt contains 40000 tokens, too large for model with 32768 maximum context length":    32768,
		"Your request exceeded model token limit: 262144":                                        262144,
		"The number of tokens to keep is greater than the context length":                        0,
	} {
		_, e := serve(t, config.APIChat, scripted.Reply{Status: 400, Text: said})
		_, _, err := stream(t, connect.New(e, nil), asking())
		equal(t, said, faultOf(t, err, llm.Overflow).Window, window)
	}
}

func TestErrorsInsideAStream(t *testing.T) {
	half := delta(`"tool_calls":[{"id":"x","function":{"name":"read","arguments":"{\"pa"}}]`)
	for name, c := range map[string]struct {
		api, rest string
		kind      llm.ErrorKind
		want      string
	}{
		"after a comment":       {"chat", ": wait\n\n" + sse(`{"error":{"message":"boom"}}`, "[DONE]"), llm.Transient, "boom"},
		"after the finish":      {"chat", sse(finish("length"), `{"id":"1","error":{"code":400,"message":"boom"},"choices":[]}`), llm.Refused, "boom"},
		"as a string":           {"chat", sse(`{"error":"boom"}`), llm.Transient, "boom"},
		"in a choice":           {"chat", sse(`{"choices":[{"error":{"message":"boom"}}]}`), llm.Transient, "boom"},
		"as a named event":      {"chat", "event: error\ndata: boom\n\n", llm.Transient, "boom"},
		"as a field":            {"chat", "error: {\"code\":400,\"type\":\"exceed_context_size_error\"}\n\n", llm.Overflow, "context window"},
		"bare":                  {"chat", `{"error":{"message":"boom"}}`, llm.Transient, "boom"},
		"a call written badly":  {"chat", sse(`{"error":{"code":"tool_use_failed","status_code":400,"message":"boom"}}`), llm.Transient, "boom"},
		"finish error":          {"chat", sse(finish("error"), "[DONE]"), llm.Transient, "gave up"},
		"a filter":              {"chat", sse(finish("content_filter"), "[DONE]"), llm.Refused, "filter"},
		"a full window":         {"chat", sse(finish("model_context_window_exceeded")), llm.Overflow, "context window"},
		"[DONE] in arguments":   {"chat", sse(half, "[DONE]"), llm.Transient, "cut off"},
		"cut inside a line":     {"chat", "data: " + half[:30], llm.Transient, "cut off"},
		"garbled":               {"chat", sse("{oops", finish("stop")), llm.Transient, "cannot be read"},
		"nothing":               {"chat", sse("[DONE]"), llm.Transient, "without a reply"},
		"responses, an event":   {"responses", sse(`{"type":"error","code":"insufficient_quota","message":"boom"}`), llm.Quota, "boom"},
		"responses, failed":     {"responses", sse(`{"type":"response.failed","response":{"error":{"code":"server_error","message":"boom"}}}`), llm.Transient, "boom"},
		"responses, a policy":   {"responses", sse(`{"type":"response.failed","response":{"error":{"code":"bio_policy","message":"boom"}}}`), llm.Refused, "boom"},
		"responses, an echo":    {"responses", sse(`{"type":"response.failed","response":{"object":"response","instructions":"credit balance","error":{"message":"boom"}}}`), llm.Transient, "boom"},
		"anthropic, overloaded": {"anthropic", "event: error\n" + sse(`{"type":"error","error":{"type":"overloaded_error","message":"boom"}}`), llm.Transient, "boom"},
		"anthropic, a refusal":  {"anthropic", sse(`{"type":"message_delta","delta":{"stop_reason":"refusal"}}`), llm.Refused, "Reword"},
	} {
		t.Run(name, func(t *testing.T) {
			_, _, err := stream(t, play(t, c.api, sse("{}")+c.rest), asking())
			holds(t, faultOf(t, err, c.kind).Error(), c.want)
		})
	}
}

func TestAtAlibabaAQuotaIsThatOfAMinute(t *testing.T) {
	for _, p := range config.Providers() {
		_, e := serve(t, p.API, scripted.Reply{Status: 429, Raw: `{"error":{"code":"insufficient_quota","message":"You exceeded your current quota."}}`})
		e.Quirks = p.Quirks
		_, _, err := stream(t, connect.New(e, nil), asking())
		equal(t, p.Name+" is tried again", llm.IsKind(err, llm.Transient), p.Name == "alibaba")
	}
}

func TestRetryAfter(t *testing.T) {
	for _, c := range []struct {
		headers  map[string]string
		said     string
		min, max time.Duration
	}{
		{map[string]string{"Retry-After": "7"}, "", 7 * time.Second, 7 * time.Second},
		{map[string]string{"Retry-After": "7", "Retry-After-Ms": "250"}, "", 250 * time.Millisecond, 250 * time.Millisecond},
		{map[string]string{"Retry-After": time.Now().Add(time.Hour).UTC().Format(http.TimeFormat)}, "", 50 * time.Minute, time.Hour},
		{map[string]string{"Retry-After": "soon"}, "", 0, 0},
		{nil, "Please try again in 1m2.5s.", 62500 * time.Millisecond, 62500 * time.Millisecond},
	} {
		_, e := serve(t, config.APIChat, scripted.Reply{Status: 429, Headers: c.headers, Text: c.said})
		_, _, err := stream(t, connect.New(e, nil), asking())
		if got := faultOf(t, err, llm.Transient).RetryAfter; got < c.min || got > c.max {
			t.Errorf("%v %q: got %s", c.headers, c.said, got)
		}
	}
}

func TestACutReplyIsNeverAShortOne(t *testing.T) {
	eachAPI(t, func(t *testing.T, api string) {
		for _, cut := range []scripted.Reply{{Text: "Half", Cut: true}, {Calls: working.Calls[:1], Cut: true}} {
			_, e := serve(t, api, cut)
			reply, _, err := stream(t, connect.New(e, nil), asking())
			holds(t, faultOf(t, err, llm.Transient).Error(), "cut off")
			equal(t, "parts", len(reply.Message.Parts), 0)
		}
	})
}

func TestCancelEndsAStream(t *testing.T) {
	eachAPI(t, func(t *testing.T, api string) {
		_, e := serve(t, api, scripted.Reply{Text: "So", Hold: make(chan struct{})})
		ctx, cancel := context.WithCancel(t.Context())
		defer cancel()
		_, err := connect.New(e, nil).Stream(ctx, asking(), func(llm.Delta) { cancel() })
		equal(t, "cancelled", errors.Is(err, context.Canceled), true)
	})
}

func TestConnectionFaultsFailAtOnce(t *testing.T) {
	closed := httptest.NewServer(nil)
	closed.Close()
	untrusted := httptest.NewUnstartedServer(nil)
	untrusted.Config.ErrorLog = log.New(io.Discard, "", 0)
	untrusted.StartTLS()
	defer untrusted.Close()
	plain := handle(t, http.NotFound)
	// Python's own server answers a TLS greeting with a page that has no status line.
	page, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer page.Close()
	go func() {
		if conn, err := page.Accept(); err == nil {
			fmt.Fprint(conn, "<!DOCTYPE HTML>")
			_, _ = io.Copy(io.Discard, conn)
			conn.Close()
		}
	}()
	for want, e := range map[string]config.Endpoint{
		"connection refused. Start the server": {BaseURL: closed.URL},
		"SSL_CERT_FILE":                        {BaseURL: untrusted.URL},
		"Start the base URL with http://":      {BaseURL: strings.Replace(plain, "http", "https", 1)},
		"handshake. Start the base URL with":   {BaseURL: "https://" + page.Addr().String()},
		"copy it again":                        {BaseURL: plain, Key: "two\nlines"},
		"not a web address":                    {BaseURL: "::"},
	} {
		_, err := llm.StreamWithRetry(t.Context(), connect.New(e, nil), asking(), nil, func(cause error, _ int, _ time.Duration) { t.Fatalf("retried %v", cause) })
		holds(t, fmt.Sprint(err), want)
	}
}

func TestKeysStayOutOfErrorsAndTheDebugLog(t *testing.T) {
	eachAPI(t, func(t *testing.T, api string) {
		url := handle(t, func(w http.ResponseWriter, r *http.Request) {
			w.WriteHeader(http.StatusUnauthorized)
			fmt.Fprintf(w, `{"error":{"message":"unknown: %s %s %s %s"}}`, r.Header.Get("Authorization"), r.Header.Get("X-Api-Key"), r.Header.Get("X-Token"), r.URL)
		})
		e := config.Endpoint{BaseURL: url + "/v1?key=SECRET-3", API: api, Model: "m", Key: "SECRET-1", Headers: map[string]string{"X-Token": "SECRET-2"}}
		var debug strings.Builder
		_, _, err := stream(t, connect.New(e, &debug), asking(llm.Text(llm.User, "my key is SECRET-1")))
		_, listErr := connect.Models(t.Context(), e)
		for _, text := range []string{fmt.Sprintf("%#v", err), fmt.Sprintf("%#v", listErr), debug.String()} {
			holds(t, text, "!SECRET", "[key]")
		}
		_, e = serve(t, api)
		mustStream(t, connect.New(e, &debug), asking())
		holds(t, debug.String(), "> POST "+e.BaseURL, "Be brief.", "< 200 OK", "Done.")
	})
}

func TestRedirectsStayOnTheServer(t *testing.T) {
	eachAPI(t, func(t *testing.T, api string) {
		var reached atomic.Int32
		elsewhere := handle(t, func(http.ResponseWriter, *http.Request) { reached.Add(1) })
		url := handle(t, func(w http.ResponseWriter, r *http.Request) {
			target := elsewhere + "/v1"
			if strings.HasPrefix(r.URL.Path, "/old") {
				target = "/new"
			}
			http.Redirect(w, r, target, http.StatusTemporaryRedirect)
		})
		e := config.Endpoint{BaseURL: url + "/old/v1", API: api, Key: "the-key"}
		_, _, err := stream(t, connect.New(e, nil), asking())
		holds(t, faultOf(t, err, llm.WrongAddress).Error(), "redirects to "+elsewhere)
		_, err = connect.Models(t.Context(), e)
		_ = faultOf(t, err, llm.WrongAddress)
		equal(t, "requests elsewhere", reached.Load(), 0)
	})
}
