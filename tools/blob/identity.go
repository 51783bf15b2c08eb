package blob

import "os"

// identityPath is among the contents, so that an identity ages and is pruned as they are.
func (s *Store) identityPath(abs, hash string) string {
	return s.path(Hash([]byte(abs + "\x00" + hash)))
}

// PutIdentity notes the owner and attributes that the file at abs lost along with the content
// of this hash. An empty identity withdraws an earlier note.
func (s *Store) PutIdentity(abs, hash, identity string) error {
	if identity == "" {
		return remove(s.identityPath(abs, hash))
	}
	return write(s.identityPath(abs, hash), []byte(identity))
}

// Identity returns what PutIdentity noted, or "".
func (s *Store) Identity(abs, hash string) string {
	data, _ := os.ReadFile(s.identityPath(abs, hash)) // Most files have none.
	return string(data)
}
