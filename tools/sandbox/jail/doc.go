// Package jail runs a command in Linux namespaces of its own, on a given set of mounts, under Landlock.
// It knows nothing of drafts. Go cannot run code between fork and exec, so the program
// starts itself again as a helper, which sets everything up and stays as the command's init.
package jail
