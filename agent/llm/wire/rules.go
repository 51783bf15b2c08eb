package wire

import (
	"fmt"
	"regexp"
	"strings"

	"sayso/agent/llm"
)

// rule classes an error. Its pattern is matched against the status, a space, and the whole body in
// lower case. The status is 0 inside a stream. Cause and hint, where set, replace those of the kind.
type rule struct {
	kind        llm.ErrorKind
	pattern     string
	cause, hint string
}

const (
	rateCause     = "HOST is limiting the rate of requests"
	overflowCause = "the conversation does not fit the model's context window"
	overflowHint  = "Use /new, shorten the prompt, or raise the model's context window."
	proxyHint     = "Check the proxy's address, user and password in HTTPS_PROXY or HTTP_PROXY, or list this host in NO_PROXY."
	filterHint    = "Reword the request, or choose another model."
)

// rules are tried in order. Words mostly come before statuses, as servers agree on them more.
var rules = []rule{
	// OpenRouter's credit is held by requests in flight, and Alibaba's quota is that of a minute.
	{kind: llm.Transient, pattern: `in_flight_budget_exhausted|#token-limit`, cause: rateCause},
	// No wait helps, but a shorter conversation does.
	{kind: llm.Overflow, pattern: `request too large.*tokens per min`,
		cause: "the request is larger than the account's limit of tokens a minute at HOST", hint: "Raise that limit there, or choose another model."},
	{kind: llm.Quota, pattern: `can only afford`, hint: "Add credit there, or set a lower max_output for this model."},
	{kind: llm.Quota, pattern: `^402 |insufficient[_ ](quota|balance|credits)|credit balance|billing_(hard_limit|error)|exceeded_current_quota|` +
		`spending limit|spend_limit_reached|arrearage|requestsperday|models-per-day`},
	{kind: llm.Transient, pattern: `^429 `, cause: rateCause},
	{kind: llm.Overflow, pattern: `context_(length|window)_exceeded|exceed_context_size|exceeds the context window|context window exceeds|(prompt|input) (is )?too long|` +
		`(maximum|the) context length|available context size|context size has been exceeded|(input|prompt) token count|maximum (prompt|model) length|` +
		`reduce the length of the messages|exceeded model token limit|exceed context limit|range of input length`},
	{kind: llm.Overflow, pattern: `^413 `, cause: "the request is larger than HOST takes", hint: "Use /new, shorten the prompt, or attach less."},
	{kind: llm.BadKey, pattern: `^401 |invalid_api_key|api_key_invalid|authentication_error|api key not valid|(valid|incorrect) api key`},
	{kind: llm.Refused, pattern: `--jinja`, hint: "Start llama-server with --jinja."},
	{kind: llm.Refused, pattern: `enable-auto-tool-choice`, hint: "Start vLLM with --enable-auto-tool-choice and the --tool-call-parser for this model."},
	{kind: llm.Refused, pattern: `support tool`, hint: "Choose a model that can call tools."},
	{kind: llm.Refused, pattern: `support image|image input|jinja exception`},
	{kind: llm.Refused, pattern: `"code": ?"\w*(policy|content_filter|invalid_prompt)`, hint: filterHint},
	{kind: llm.UnknownModel, pattern: `model_not_found|model_decommissioned|deploymentnotfound|(unknown|invalid|no such|not a valid|not found the) model\b|` +
		`no endpoints found for|"message": ?"model: |[^/]\bmodels?\b[^,;{}]{0,120}(not found|not exist)`},
	{kind: llm.WrongAddress, pattern: `^(404|405|501|3\d\d) |unexpected endpoint`},
	// Groq reports a call that the model wrote badly as an error; the next sample is usually fine.
	{kind: llm.Transient, pattern: `^(408|409|5\d\d) |tool_use_failed`},
	{kind: llm.Refused, pattern: `^4.*v1/responses`, hint: "Use --api responses."},
	{kind: llm.Refused, pattern: `^4.*(effort|support thinking)|thinking\.type`, hint: "Choose another level with /effort or --effort; the level default sends none."},
	{kind: llm.Refused, pattern: `^407 `, hint: proxyHint},
	{kind: llm.Refused, pattern: `^403 `, hint: "Check that the key is right and may use this model."},
	{kind: llm.Refused, pattern: `^4|invalid_request|invalid_image|content_filter|permission_error`},
}

// ruleFor compiles the patterns as it goes: errors are rare, and start-up is not.
func (s *Server) ruleFor(status int, body string) rule {
	if s.endpoint.Quirks.QuotaIsRate && status == 429 && strings.Contains(body, "insufficient_quota") {
		return rule{kind: llm.Transient, cause: rateCause}
	}
	text := fmt.Sprint(status, " ", body[:min(len(body), maxErrorBytes)])
	for _, r := range rules {
		if regexp.MustCompile("(?s)" + r.pattern).MatchString(text) {
			return r
		}
	}
	return rule{kind: llm.Transient}
}

// Patterns for the figures that errors name.
const (
	windowPattern = `"n_ctx": ?(\d+)|(?:context|prompt|model) length (?:is|of)(?: only)? (\d+)|context size \((\d+)|(?:>|\\u003e) (\d+)|` +
		`(\d+) maximum context|tokens allowed \(?(\d+)|token limit: ?(\d+)|limit (?:is|of) (\d+)|input length should be \[1, ?(\d+)|\(tpm\): limit (\d+)`
	outputPattern = `can only afford (\d+)|(\d+), which is the maximum allowed`
	toolsPattern  = `\b(?:tools|functions)\b[^.]{0,40}\.?[^.]{0,40}(?:maximum length|maximum (?:number of items |is |of )+|at most|more than|limit (?:is|of)) ?(\d+)|` +
		`(?:maximum of|at most|more than|up to|limit of) (\d+) (?:tools|functions)`
)
