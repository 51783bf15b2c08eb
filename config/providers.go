package config

import "net/url"

// Provider is a model server that can be chosen by name.
type Provider struct {
	Name, Title string
	// BaseURL is empty when each account has its own, which BaseURLEnv then gives.
	BaseURL, BaseURLEnv string
	// BaseURLPath completes an address from BaseURLEnv that has no path.
	BaseURLPath string
	API, KeyEnv string
	// Local servers run on the user's machine and need no key by default.
	Local  bool
	Quirks Quirks
}

// Providers lists the built-in providers.
func Providers() []Provider {
	return []Provider{
		{Name: "openai", Title: "OpenAI", BaseURL: "https://api.openai.com/v1", BaseURLEnv: "OPENAI_BASE_URL", API: APIResponses, KeyEnv: "OPENAI_API_KEY",
			Quirks: Quirks{CompletionTokens: true}},
		{Name: "anthropic", Title: "Anthropic", BaseURL: "https://api.anthropic.com/v1", BaseURLEnv: "ANTHROPIC_BASE_URL", API: APIAnthropic, KeyEnv: "ANTHROPIC_API_KEY"},
		{Name: "gemini", Title: "Gemini", BaseURL: "https://generativelanguage.googleapis.com/v1beta/openai", API: APIChat, KeyEnv: "GEMINI_API_KEY",
			Quirks: Quirks{NeedsSignature: true, WholeCalls: true}},
		{Name: "openrouter", Title: "OpenRouter", BaseURL: "https://openrouter.ai/api/v1", API: APIChat, KeyEnv: "OPENROUTER_API_KEY",
			Quirks: Quirks{NoUsageOption: true, EffortObject: true, CacheKeyField: "session_id", CacheMarks: true}},
		{Name: "azure", Title: "Azure OpenAI", BaseURLEnv: "AZURE_OPENAI_ENDPOINT", BaseURLPath: "/openai/v1", API: APIResponses, KeyEnv: "AZURE_OPENAI_API_KEY",
			Quirks: Quirks{KeyHeader: "api-key", CompletionTokens: true}},
		{Name: "deepseek", Title: "DeepSeek", BaseURL: "https://api.deepseek.com", API: APIChat, KeyEnv: "DEEPSEEK_API_KEY",
			Quirks: Quirks{NeedsReasoning: true}},
		{Name: "groq", Title: "Groq", BaseURL: "https://api.groq.com/openai/v1", API: APIChat, KeyEnv: "GROQ_API_KEY"},
		{Name: "xai", Title: "xAI", BaseURL: "https://api.x.ai/v1", API: APIChat, KeyEnv: "XAI_API_KEY",
			Quirks: Quirks{CompletionTokens: true, WholeCalls: true}},
		{Name: "mistral", Title: "Mistral", BaseURL: "https://api.mistral.ai/v1", API: APIChat, KeyEnv: "MISTRAL_API_KEY",
			Quirks: Quirks{NoUsageOption: true, StrictRoles: true, WholeCalls: true}},
		{Name: "moonshot", Title: "Moonshot", BaseURL: "https://api.moonshot.ai/v1", API: APIChat, KeyEnv: "MOONSHOT_API_KEY",
			Quirks: Quirks{CompletionTokens: true, NeedsReasoning: true}},
		{Name: "zai", Title: "Z.ai", BaseURL: "https://api.z.ai/api/paas/v4", API: APIChat, KeyEnv: "ZAI_API_KEY",
			Quirks: Quirks{NoUsageOption: true, WholeCalls: true, Body: `{"thinking":{"type":"enabled","clear_thinking":false}}`}},
		{Name: "alibaba", Title: "Alibaba", BaseURL: "https://dashscope-intl.aliyuncs.com/compatible-mode/v1", API: APIChat, KeyEnv: "DASHSCOPE_API_KEY",
			Quirks: Quirks{QuotaIsRate: true}},
		{Name: "cerebras", Title: "Cerebras", BaseURL: "https://api.cerebras.ai/v1", API: APIChat, KeyEnv: "CEREBRAS_API_KEY",
			Quirks: Quirks{CompletionTokens: true, NoUsageOption: true}},
		{Name: "ollama", Title: "Ollama", BaseURL: "http://localhost:11434/v1", BaseURLEnv: "OLLAMA_HOST", API: APIChat, KeyEnv: "OLLAMA_API_KEY", Local: true,
			Quirks: Quirks{WholeCalls: true}},
		{Name: "llamacpp", Title: "llama.cpp", BaseURL: "http://localhost:8080/v1", API: APIChat, Local: true},
		{Name: "lmstudio", Title: "LM Studio", BaseURL: "http://localhost:1234/v1", API: APIChat, Local: true},
		{Name: "vllm", Title: "vLLM", BaseURL: "http://localhost:8000/v1", API: APIChat, Local: true},
	}
}

// ProviderAt finds the built-in provider that lives on baseURL's host and port,
// so that a server given by its address alone still gets its quirks.
func ProviderAt(baseURL string) (Provider, bool) {
	if host := hostAndPort(baseURL); host != "" {
		for _, p := range Providers() {
			if hostAndPort(p.BaseURL) == host {
				return p, true
			}
		}
	}
	return Provider{}, false
}

func hostAndPort(baseURL string) string {
	u, err := url.Parse(baseURL)
	if err != nil {
		return ""
	}
	if IsLocalHost(u.Hostname()) {
		return "localhost:" + u.Port()
	}
	return u.Host
}
