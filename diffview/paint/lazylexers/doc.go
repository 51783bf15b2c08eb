// Package lazylexers puts off the initialisation of chroma's package lexers, which parses
// the heads of some 280 XML files, until a language is first needed. That is most of
// the work before main, and chroma offers no way to its languages without it.
//
// Go initialises the packages that are ready in the order of their import paths. This one
// needs nothing and sorts before "time", which chroma needs, so it runs first. It must import
// nothing but unsafe. Only package paint may use lexers, and only after Load.
package lazylexers
