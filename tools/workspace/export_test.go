package workspace

// BeforeStep has hook called before each step of a commit. An error from it fails that step.
func (w *Workspace) BeforeStep(hook func(step string) error) { w.beforeStep = hook }
