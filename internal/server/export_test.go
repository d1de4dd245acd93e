package server

import "time"

// IssuedAt returns the time by which the newest token's age is measured.
func (o *OwnerTokens) IssuedAt() time.Time { return o.issued }
