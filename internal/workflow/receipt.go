package workflow

import (
	"crypto/sha256"
	"encoding/base64"
	"fmt"
	"slices"
)

// Receipt is a digest of a move that a stage has taken. It lets a retry be told from a stale move.
type Receipt string

// maxReceipts bounds a stage's row. A retry that arrives after this many later moves is refused as stale.
const maxReceipts = 100

// receipt binds the content of a move to the credential that made it.
func (m *Move) receipt(kind EntryKind, content ...any) Receipt {
	digest := sha256.Sum256(fmt.Appendf(nil, "%q %q %#v", m.Actor.Credential, kind, content))
	return Receipt(base64.RawStdEncoding.EncodeToString(digest[:12]))
}

func (s *Stage) has(receipt Receipt) bool { return slices.Contains(s.Receipts, receipt) }

func (s *Stage) keep(receipt Receipt) {
	s.Receipts = with(s.Receipts[max(0, len(s.Receipts)-maxReceipts+1):], receipt)
}
