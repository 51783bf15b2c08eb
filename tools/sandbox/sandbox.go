// Package sandbox confines one command: it decides what the command sees, and where its writes go.
package sandbox

// Overlay shows the folder Dir with the folder Upper laid over it. Upper takes all writes.
type Overlay struct{ Dir, Upper string }

// Spec is a confined command's world. All its paths are absolute and lead through no link.
type Spec struct {
	// Overlays are the folders that the command may write to.
	Overlays []Overlay
	// Shown lists folders that must stay in view, read-only, even if they lie under /tmp or /run.
	Shown []string
	// Hidden lists files and folders that the command finds empty, besides those of Masked.
	Hidden []string
	// Temp becomes /tmp. Work is an empty folder on the file system of the upper folders.
	Temp, Work string
	// Caches takes what the command writes to build caches, and serves one command at a time.
	// CacheWork is to it what Work is to the upper folders.
	Caches, CacheWork string
	// PlanFile is where the plan is left for the process that carries it out.
	PlanFile string
	// Network keeps the host's network in place of a private loopback.
	Network bool
}

// Limits say where a command may write, on a system without namespaces.
type Limits struct {
	Writable []string
	// Protected lists folders that stay closed even if they lie in a build cache or in /tmp.
	Protected []string
	// Temp and Caches stand in for a temporary folder or a build cache that is missing or closed.
	Temp, Caches string
}
