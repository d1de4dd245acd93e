//go:build released

package released

// releasedCommits lists every release, oldest first. Each test runs once for each.
var releasedCommits = []string{
	"fec8e76bc3feaa42cd3dab7cfd2c86fb215a3746",
}
