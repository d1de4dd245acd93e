package auth

import (
	"crypto/rand"
	"crypto/subtle"
	"encoding/base64"
	"fmt"
	"strings"

	"golang.org/x/crypto/argon2"
	"golang.org/x/text/unicode/norm"
)

// argonCost holds Argon2id's cost parameters. They are written into each hash, so they can be raised without locking anyone out.
type argonCost struct {
	memoryKiB, passes uint32
	threads           uint8
}

const costFormat = "$argon2id$v=19$m=%d,t=%d,p=%d$"

// currentCost is the cost of new hashes, as OWASP recommends it.
var currentCost = argonCost{memoryKiB: 19 << 10, passes: 2, threads: 1}

// hashSlots is a semaphore on password hashing. It bounds the memory that a flood of sign-ins can take.
var hashSlots = make(chan struct{}, 4)

func hashPassword(password string) string { return currentCost.encode(password, []byte(rand.Text())) }

// encode hashes a password, and returns the cost, the salt and the hash as one string in the PHC format.
func (c argonCost) encode(password string, salt []byte) string {
	hashSlots <- struct{}{}
	defer func() { <-hashSlots }()
	// The password is normalised, because keyboards differ in how they compose an accented letter.
	key := argon2.IDKey(norm.NFC.Bytes([]byte(password)), salt, c.passes, c.memoryKiB, c.threads, 32)
	text := base64.RawStdEncoding.EncodeToString
	return fmt.Sprintf(costFormat, c.memoryKiB, c.passes, c.threads) + text(salt) + "$" + text(key)
}

// passwordMatches reports whether encoded is the hash of password. It does the same work when encoded is empty,
// so that its timing does not reveal who has an account.
func passwordMatches(password, encoded string) bool {
	cost, rest := currentCost, ""
	_, _ = fmt.Sscanf(encoded, costFormat+"%s", &cost.memoryKiB, &cost.passes, &cost.threads, &rest)
	saltText, _, _ := strings.Cut(rest, "$")
	salt, _ := base64.RawStdEncoding.DecodeString(saltText)
	return subtle.ConstantTimeCompare([]byte(cost.encode(password, salt)), []byte(encoded)) == 1
}
