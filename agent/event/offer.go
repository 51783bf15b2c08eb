package event

// Offer opens a diff that the user has chosen: ForKeeping if it is on disk, ForEdits if it can be applied, or else ForViewing.
// With an Answer they have seen it already, and are asked again only if a file that it writes was saved since.
type Offer struct {
	Review Review
	Answer *Verdict
}

func (Offer) command() {}
