package event

// These names are promised to scripts and stored in logs: add to them, never rename.

func (RunStart) Type() string      { return "run_start" }
func (Prefix) Type() string        { return "prefix" }
func (UserMessage) Type() string   { return "user_message" }
func (ModelEnd) Type() string      { return "model_end" }
func (ToolStart) Type() string     { return "tool_start" }
func (TaskStep) Type() string      { return "task_step" }
func (ToolEnd) Type() string       { return "tool_end" }
func (FilesChanged) Type() string  { return "files_changed" }
func (Intent) Type() string        { return "intent" }
func (ReviewClose) Type() string   { return "review_close" }
func (Notice) Type() string        { return "notice" }
func (Compaction) Type() string    { return "compaction" }
func (Rewound) Type() string       { return "rewound" }
func (RunEnd) Type() string        { return "run_end" }
func (Loaded) Type() string        { return "loaded" }
func (ModelStart) Type() string    { return "model_start" }
func (MessageUpdate) Type() string { return "message_update" }
func (MessageReset) Type() string  { return "message_reset" }
func (ToolOutput) Type() string    { return "tool_output" }
func (ReviewOpen) Type() string    { return "review_open" }
func (TrialOutput) Type() string   { return "trial_output" }
func (AnswerUpdate) Type() string  { return "answer_update" }
func (CheckUpdate) Type() string   { return "check_update" }
func (CheckEnd) Type() string      { return "check_end" }
func (TestRun) Type() string       { return "test_run" }
func (Doing) Type() string         { return "doing" }
func (Restore) Type() string       { return "restore" }
func (State) Type() string         { return "state" }
