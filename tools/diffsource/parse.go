package diffsource

import (
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/bluekeyes/go-gitdiff/gitdiff"

	"sayso/diffview/diff/text"
)

const maxPatchSize = 100 << 20

// readPatch returns a patch as git would have written it, whatever a shell or an editor on Windows has made of it since.
func readPatch(r io.Reader) (string, error) {
	data, err := io.ReadAll(io.LimitReader(r, maxPatchSize+1))
	if err != nil {
		return "", err
	} else if len(data) > maxPatchSize {
		return "", fmt.Errorf("it is over the limit of %d MB", maxPatchSize>>20)
	}
	patch := string(data)
	if codec := text.Detect(data, ""); len(codec.BOM()) > 0 {
		patch = codec.Decode(data[len(codec.BOM()):])
	}
	// The lines of a CRLF file end so in any patch, but a header does only if the whole patch was converted.
	for line := range strings.Lines(patch) {
		if strings.HasPrefix(line, "diff --git ") || strings.HasPrefix(line, "+++ ") {
			if strings.HasSuffix(line, "\r\n") {
				patch = strings.ReplaceAll(patch, "\r\n", "\n")
			}
			break
		}
	}
	// An editor may have dropped the last line end. One that is meant to be missing has a remark after it.
	if patch != "" && !strings.HasSuffix(patch, "\n") {
		patch += "\n"
	}
	return patch, nil
}

func parse(patch string) ([]*gitdiff.File, error) {
	files, _, err := gitdiff.Parse(strings.NewReader(patch))
	if err != nil {
		return nil, errors.New(strings.TrimPrefix(err.Error(), "gitdiff: "))
	}
	if err := checkNothingSkipped(patch, files); err != nil {
		return nil, err
	}
	if len(files) == 0 && strings.TrimSpace(patch) != "" {
		if strings.Contains(patch, "\x1b[") {
			return nil, errors.New("it holds colour codes; make it with --no-color")
		}
		return nil, errors.New("it holds no unified diff")
	}
	if len(files) > maxFiles {
		return nil, errTooLarge
	}
	restoreUnprefixed(patch, files)
	copiesFirst(patch, files)
	return files, nil
}

// restoreUnprefixed gives back the folder that the parser took for a/ or b/, in a patch made with --no-prefix.
func restoreUnprefixed(patch string, files []*gitdiff.File) {
	headers := regexp.MustCompile(`(?m)^diff --git (.*?)\r?$`).FindAllStringSubmatch(patch, -1)
	if len(headers) != len(files) {
		return
	}
	for i, header := range headers {
		names := header[1]
		name := names[:len(names)/2]
		if names != name+" "+name {
			continue
		}
		if unquoted, err := strconv.Unquote(name); err == nil {
			name = unquoted
		}
		for _, side := range []*string{&files[i].OldName, &files[i].NewName} {
			if *side != "" {
				*side = name
			}
		}
	}
}

// copiesFirst moves each commit's copies ahead of its other files, as git makes a copy from what its source was before the commit.
func copiesFirst(patch string, files []*gitdiff.File) {
	for _, commit := range regexp.MustCompile(`(?m)^(From|commit) [0-9a-f]{40}`).Split(patch, -1) {
		own := files[:min(len(files), strings.Count("\n"+commit, "\ndiff --git "))]
		files = files[len(own):]
		copies := slices.DeleteFunc(slices.Clone(own), func(f *gitdiff.File) bool { return !f.IsCopy })
		others := slices.DeleteFunc(slices.Clone(own), func(f *gitdiff.File) bool { return f.IsCopy })
		copy(own, append(copies, others...))
	}
}

// checkNothingSkipped finds lines of a diff that the parser took for remarks between files, as it does after
// a hunk whose counts are too low. A review must not leave those out in silence.
func checkNothingSkipped(patch string, files []*gitdiff.File) error {
	var hunks []*gitdiff.TextFragment
	for _, f := range files {
		hunks = append(hunks, f.TextFragments...)
	}
	header := regexp.MustCompile(`^@@ -\d+(,\d+)? \+\d+(,\d+)? @@`)
	lines := append(slices.Collect(strings.Lines(patch)), "", "")
	afterHunk := false
	for i := 0; lines[i] != ""; i++ {
		line := lines[i]
		startsFile := strings.HasPrefix(line, "--- ") && strings.HasPrefix(lines[i+1], "+++ ")
		switch {
		case strings.HasPrefix(line, "diff --cc "), strings.HasPrefix(line, "diff --combined "):
			return fmt.Errorf("line %d: this is the combined diff of a merge; name the commit instead", i+1)
		case header.MatchString(line) && len(hunks) > 0:
			for left := len(hunks[0].Lines); left > 0 && lines[i+1] != ""; i++ {
				if !strings.HasPrefix(lines[i+1], `\`) {
					left--
				}
			}
			hunks = hunks[1:]
			afterHunk = true
		case strings.HasPrefix(line, "@@") && (afterHunk || i > 0 && strings.HasPrefix(lines[i-1], "+++ ")):
			return fmt.Errorf("line %d: a hunk must start like @@ -1,3 +1,4 @@", i+1)
		case startsFile || line == "-- \n" || line == "--\n": // a mail's signature
			afterHunk = false
		case afterHunk && (line[0] == '+' || line[0] == '-'):
			return fmt.Errorf("line %d: the hunk has more lines than its @@ line says", i+1)
		case !strings.ContainsAny(line[:1], " \\\n"):
			afterHunk = false
		}
	}
	return nil
}
