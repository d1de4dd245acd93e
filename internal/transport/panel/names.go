package panel

import (
	"fmt"
	"regexp"
)

// runnerSignature matches the name under which a runner signs a move, as in codex-worker@laptop/shop.
var runnerSignature = regexp.MustCompile(`^(?:(.+)-)?(worker|reviewer|planner)@.+$`)

// plainName returns a name from the journal as people would say it, such as "Worker (codex)". Only a runner's is changed.
func plainName(name string) string {
	match := runnerSignature.FindStringSubmatch(name)
	switch {
	case match == nil:
		return name
	case match[1] == "":
		return humanize(match[2])
	default:
		return fmt.Sprintf("%s (%s)", humanize(match[2]), match[1])
	}
}
