//go:build !gc || go1.27

package lazylexers

// Load has nothing to do with a toolchain whose layout is not known: lexers is initialised at the start, as usual.
func Load() {}
