package hook

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"strings"

	"sayso/agent/policy"
	"sayso/config"
	"sayso/config/claude"
)

// maxText bounds each text that a hook gives.
const maxText = 10_000

// Permission is what hooks say of the question before a call. The greater wins.
type Permission int

// The permissions.
const (
	AsUsual Permission = iota
	SkipQuestion
	MustAsk
)

// Apply returns the policy for the call. Skipping the question goes no further than auto mode, so it lifts
// neither a deny or ask rule nor what always asks, and changes nothing in plan mode or a draft.
func (p Permission) Apply(rules policy.Policy) policy.Policy {
	switch {
	case p == MustAsk:
		rules.MustAsk = "A hook asks for your approval."
	case p == SkipQuestion && (rules.Mode == config.ModeAsk || rules.Mode == config.ModeEdit):
		rules.Approved = true
	}
	return rules
}

// Outcome is what the hooks of one event said.
type Outcome struct {
	// Blocked, unless it is "", is why the prompt is dropped, the call does not run, or the model must go on.
	Blocked string
	// Context is text for the model.
	Context    string
	Permission Permission
	// Arguments, unless it is nil, takes the place of the call's.
	Arguments json.RawMessage
	// EndTurn is set if the turn is to end here.
	EndTurn bool
	// Warnings are for the user.
	Warnings []string

	// updates holds the fields of the input that a hook gave back.
	updates map[string]json.RawMessage
}

// ForModel words what the model is to read, or returns "".
func (o Outcome) ForModel() string {
	if text := joined(o.Blocked, o.Context); text != "" {
		return "From the user's hooks:\n" + text
	}
	return ""
}

func (o *Outcome) add(other Outcome) {
	o.Blocked = joined(o.Blocked, other.Blocked)
	o.Context = joined(o.Context, other.Context)
	o.Permission = max(o.Permission, other.Permission)
	o.EndTurn = o.EndTurn || other.EndTurn
	o.Warnings = append(o.Warnings, other.Warnings...)
	if len(other.updates) > 0 {
		o.updates = other.updates
	}
}

func joined(a, b string) string { return strings.TrimSpace(a + "\n" + b) }

func clip(text string, limit int) string {
	if text = strings.TrimSpace(text); len(text) > limit {
		return strings.ToValidUTF8(text[:limit], "") + "… [cut]"
	}
	return text
}

func name(h claude.Hook) string {
	return fmt.Sprintf("The %s hook `%s`", h.Event, clip(h.Command, 120))
}

func failed(h claude.Hook, how string) Outcome {
	return Outcome{Warnings: []string{name(h) + " " + how}}
}

// reply is what a hook may print.
type reply struct {
	Continue                                    *bool
	StopReason, SystemMessage, Decision, Reason string
	Specific                                    struct {
		PermissionDecision, PermissionDecisionReason, AdditionalContext string
		UpdatedInput                                                    map[string]json.RawMessage
	} `json:"hookSpecificOutput"`
}

// understand reads how a hook ended.
func understand(h claude.Hook, exitCode int, stdout, stderr string) (o Outcome) {
	stdout = strings.TrimSpace(strings.TrimPrefix(stdout, "\ufeff"))
	stderr = strings.TrimSpace(stderr)
	takesText := h.Event == claude.SessionStart || h.Event == claude.UserPromptSubmit
	var r reply
	switch {
	case exitCode == 2 && h.Event != claude.SessionStart:
		return Outcome{Blocked: cmp.Or(stderr, name(h)+" gave no reason.")}
	case exitCode != 0:
		return failed(h, strings.TrimSuffix(fmt.Sprintf("failed with exit code %d: %s", exitCode, clip(stderr, 500)), ": "))
	case strings.HasPrefix(stdout, "{"):
		err := json.Unmarshal([]byte(stdout), &r)
		if err == nil {
			return r.outcome(h)
		}
		if !takesText {
			return failed(h, "printed JSON that is not understood: "+err.Error())
		}
	}
	if takesText {
		o.Context = clip(stdout, maxText)
	}
	return o
}

func (r reply) outcome(h claude.Hook) Outcome {
	o := Outcome{Context: clip(r.Specific.AdditionalContext, maxText), EndTurn: r.Continue != nil && !*r.Continue}
	switch decision := cmp.Or(r.Specific.PermissionDecision, r.Decision); {
	case h.Event == claude.SessionStart:
	case decision == "deny" || r.Decision == "block":
		o.Blocked = cmp.Or(clip(cmp.Or(r.Specific.PermissionDecisionReason, r.Reason), maxText), name(h)+" gave no reason.")
	case decision == "ask":
		o.Permission = MustAsk
	case decision == "allow" || decision == "approve":
		o.Permission = SkipQuestion
	}
	o.updates = r.Specific.UpdatedInput
	if r.SystemMessage != "" {
		o.Warnings = append(o.Warnings, clip(r.SystemMessage, maxText))
	}
	if o.EndTurn {
		o.Warnings = append(o.Warnings, strings.TrimSpace(name(h)+" ended the turn. "+clip(r.StopReason, maxText)))
	}
	return o
}

// encode leaves <, > and & as they are: many scripts search their input as text.
func encode[T any](value T) json.RawMessage {
	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(value) // Nothing here holds a value that JSON cannot.
	return bytes.TrimSpace(text.Bytes())
}
