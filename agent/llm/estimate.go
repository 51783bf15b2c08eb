package llm

// Tokenizers differ and none is shipped, so these are rough figures for code and English.
// Counting bytes rather than characters also suits CJK, at three bytes and about a token each.
const (
	bytesPerToken  = 4
	framingTokens  = 4
	tokensPerImage = 1200
)

// EstimateTokens guesses the size of a request's prompt.
func EstimateTokens(r Request) int {
	total := tokensIn(len(r.System) + len(r.Preamble))
	for _, tool := range r.Tools {
		total += framingTokens + tokensIn(len(tool.Name)+len(tool.Description)+len(tool.Parameters))
	}
	for _, m := range r.Messages {
		total += m.EstimateTokens()
	}
	return total
}

// EstimateTokens guesses what the message adds to a prompt.
// Reasoning is left out, as most servers do not count that of earlier turns.
func (m Message) EstimateTokens() int {
	total := framingTokens
	for _, part := range m.Parts {
		switch {
		case part.Image != nil:
			total += tokensPerImage
		case part.Call != nil:
			total += framingTokens + tokensIn(len(part.Call.Name)+len(part.Call.Arguments))
		case part.Result != nil:
			total += tokensIn(len(part.Result.Output)) + tokensPerImage*len(part.Result.Images)
		case part.Type == TextPart:
			total += tokensIn(len(part.Text))
		}
	}
	return total
}

func tokensIn(bytes int) int { return (bytes + bytesPerToken - 1) / bytesPerToken }
