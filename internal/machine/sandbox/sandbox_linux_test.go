package sandbox_test

import (
	"context"
	"io"
	"net"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/batonqueue/baton/internal/machine/sandbox"
	"github.com/batonqueue/baton/internal/support/process"
	"github.com/batonqueue/baton/internal/testing/batontest"
)

// TestMain lets a test start this program to connect to a Unix socket.
func TestMain(m *testing.M) {
	if address := os.Getenv("CONNECT_TO"); address != "" {
		if _, err := net.Dial("unix", address); err != nil {
			os.Exit(1)
		}
		return
	}
	m.Run()
}

// inEachSandbox runs a test with bubblewrap, with the kernel's Landlock, and with the Landlock of Ubuntu 24.04.
func inEachSandbox(t *testing.T, test func(t *testing.T, box sandbox.Sandbox)) {
	t.Parallel()
	for name, options := range map[string]sandbox.Options{"bwrap": {Path: os.Getenv("PATH")}, "Landlock": {}, "Landlock 4": {LandlockVersion: "4"}} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			box, err := sandbox.Find(t.Context(), options)
			require.NoError(t, err)
			require.Contains(t, box.String(), name)
			test(t, box)
		})
	}
}

// policyIn returns the system's policy for a program that works in dir, with the paths below dir that are named for each access.
func policyIn(dir, readable, writable, hidden string) sandbox.Policy {
	policy := sandbox.System()
	policy.Dir = dir
	for list, names := range map[*[]string]string{&policy.Readable: readable, &policy.Writable: writable, &policy.Hidden: hidden} {
		for name := range strings.FieldsSeq(names) {
			*list = append(*list, filepath.Join(dir, name))
		}
	}
	return policy
}

// run runs a shell script under the policy, and calls onLine with each line that it prints.
func run(ctx context.Context, t *testing.T, box sandbox.Sandbox, policy sandbox.Policy, stdin io.Reader, script string, onLine func(string)) process.Result {
	t.Helper()
	result, err := box.Run(ctx, policy, process.Spec{
		Command: []string{"sh", "-c", script}, Dir: policy.Dir, Env: []string{"PATH=/usr/bin:/bin"},
		Stdin: stdin, Stdout: &process.LineWriter{OnLine: onLine}, Stderr: t.Output(), Timeout: time.Minute,
	})
	require.NoError(t, err)
	assert.Empty(t, batontest.Survivors(policy.Dir))
	return result
}

func outputOf(t *testing.T, box sandbox.Sandbox, policy sandbox.Policy, script string) (lines []string) {
	t.Helper()
	run(t.Context(), t, box, policy, nil, script, func(line string) { lines = append(lines, line) })
	return lines
}

func TestTheDeeperPathDecides(t *testing.T) {
	inEachSandbox(t, func(t *testing.T, box sandbox.Sandbox) {
		dir, unnamed := t.TempDir(), t.TempDir()
		files := []string{"r/f", "r/h/f", "r/h/r/f", "r/h/w/f", "r/w/f", "w/f", "w/r/f", "w/h/f", "tie/f", "h"}
		for _, name := range files {
			batontest.WriteFiles(t, dir, name, "text")
		}
		batontest.WriteFiles(t, unnamed, "f", "text")
		policy := policyIn(dir, ". r/h/r w/r tie", "r/h/w r/w w", "r/h w/h tie h")
		paths := strings.Join(files, " ") + " " + unnamed + "/f"
		read := outputOf(t, box, policy, `for f in `+paths+`; do grep -ls text $f; done`)
		assert.Equal(t, []string{"r/f", "r/h/r/f", "r/h/w/f", "r/w/f", "w/f", "w/r/f"}, read)
		written := outputOf(t, box, policy, `for f in `+paths+`; do (echo more >> $f || truncate -s 0 $f) 2>/dev/null && echo $f; done`)
		assert.Equal(t, []string{"r/h/w/f", "r/w/f", "w/f"}, written)
	})
}

func TestAProgramCanUseItsDirectoryTheSystemAndTheLinksOnTheWay(t *testing.T) {
	inEachSandbox(t, func(t *testing.T, box sandbox.Sandbox) {
		dir := t.TempDir()
		batontest.WriteFiles(t, dir, "real/versions/1/tool", "found\n", "work/.keep", "")
		for link, target := range map[string]string{"home": "real", "real/current": "versions/1", "real/tool": filepath.Join(dir, "home/current/tool")} {
			require.NoError(t, os.Symlink(target, filepath.Join(dir, link)))
		}
		policy := policyIn(dir, "home/tool", "work", "")
		policy.Dir = filepath.Join(dir, "work")
		script := `mkdir a b && cat ../home/tool > a/f && mv a/f b && ln b/f a/f && head -c 1 /dev/urandom > /dev/null && id -un > /dev/null && cat a/f`
		assert.Equal(t, []string{"found"}, outputOf(t, box, policy, script))
	})
}

func TestAFileStaysHiddenWhenItIsCreatedOrReplacedLater(t *testing.T) {
	inEachSandbox(t, func(t *testing.T, box sandbox.Sandbox) {
		for _, strict := range []bool{false, true} {
			dir, link := t.TempDir(), filepath.Join(t.TempDir(), "link")
			require.NoError(t, os.Symlink(dir, link))
			batontest.WriteFiles(t, dir, "own/replaced", "secret", "own/script", "shown\n", "elsewhere/target", "secret", "data/file", "secret")
			require.NoError(t, os.Symlink("../elsewhere/target", filepath.Join(dir, "own/linked")))
			policy := policyIn(link, ".", "", "own/replaced own/linked own/late missing/late data")
			if !strict {
				policy.Readable = nil
				policy.Writable = []string{"/"}
				policy.Frozen = []string{filepath.Join(link, "own"), filepath.Join(link, "missing")}
			}

			stdin, proceed, err := os.Pipe()
			require.NoError(t, err)
			defer stdin.Close()
			var lines []string
			run(t.Context(), t, box, policy, stdin, "echo ready; read -r _; cat own/* missing/* elsewhere/* data/*; echo", func(line string) {
				lines = append(lines, line)
				if line == "ready" {
					batontest.WriteFiles(t, dir, "own/late", "secret", "missing/late", "secret", "data/late", "secret", "new", "secret")
					assert.NoError(t, os.Rename(filepath.Join(dir, "new"), filepath.Join(dir, "own/replaced")))
					assert.NoError(t, proceed.Close())
				}
			})
			assert.Equal(t, []string{"ready", "shown", ""}, lines)
		}
	})
}

func TestASocketOutsideThePolicyCannotBeReached(t *testing.T) {
	inEachSandbox(t, func(t *testing.T, box sandbox.Sandbox) {
		// A socket's path has to be short.
		dir, err := os.MkdirTemp("", "sockets")
		require.NoError(t, err)
		defer os.RemoveAll(dir)
		for _, name := range []string{"outside", "inside"} {
			require.NoError(t, os.Mkdir(filepath.Join(dir, name), 0o700))
			listener, err := net.Listen("unix", filepath.Join(dir, name, "socket"))
			require.NoError(t, err)
			defer listener.Close()
		}
		self, err := os.Executable()
		require.NoError(t, err)
		policy := policyIn(dir, "", "inside", "")
		policy.Readable = append(policy.Readable, self)
		reached := outputOf(t, box, policy, `for name in outside inside; do CONNECT_TO=$name/socket `+self+` && echo $name; done; echo end`)
		if strings.Contains(box.String(), "seccomp") {
			assert.Equal(t, []string{"end"}, reached)
		} else {
			assert.Equal(t, []string{"inside", "end"}, reached)
		}
	})
}

func TestExitCodesAndSignalsPassThrough(t *testing.T) {
	inEachSandbox(t, func(t *testing.T, box sandbox.Sandbox) {
		policy := policyIn(t.TempDir(), ".", "", "")
		const script = "setsid sleep 600 & { true <&3 || true <&4 || true <&5 || true <&6; } 2>/dev/null || exit 7"
		assert.Equal(t, "exited with code 7", run(t.Context(), t, box, policy, nil, script, func(string) {}).String())

		ctx, stop := context.WithCancel(t.Context())
		var said []string
		result := run(ctx, t, box, policy, nil, `trap 'echo saved; exit 0' TERM; echo ready; while :; do sleep 0.1; done`, func(line string) {
			said = append(said, line)
			stop()
		})
		assert.Equal(t, []string{"ready", "saved"}, said)
		assert.Equal(t, process.Stopped, result.Ending)
	})
}

func TestRootKeepsOnlyItsHarmlessCapabilities(t *testing.T) {
	inEachSandbox(t, func(t *testing.T, box sandbox.Sandbox) {
		want := "CapEff:\t0000000000000000"
		if os.Geteuid() == 0 {
			want = "CapEff:\t00000000800004fb"
		}
		assert.Equal(t, []string{want}, outputOf(t, box, sandbox.Policy{Dir: t.TempDir(), Writable: []string{"/"}}, "grep CapEff /proc/self/status"))
	})
}

func TestASandboxThatFailsIsNotTheProgramsFailure(t *testing.T) {
	t.Parallel()
	box, err := sandbox.Find(t.Context(), sandbox.Options{Path: os.Getenv("PATH")})
	require.NoError(t, err)
	_, err = box.Run(t.Context(), policyIn(filepath.Join(t.TempDir(), "missing"), "", "", ""), process.Spec{Command: []string{"true"}, Timeout: time.Minute})
	assert.ErrorIs(t, err, process.ErrNoSandbox)
	assert.ErrorContains(t, err, "missing")
}

func TestWithNoSandboxTheErrorSaysWhatIsWrongWithEach(t *testing.T) {
	t.Parallel()
	_, err := sandbox.Find(t.Context(), sandbox.Options{LandlockVersion: "2"})
	assert.ErrorContains(t, err, "bubblewrap: it is not installed; Landlock: version 2 is too old")
}

func TestTheProfileForMacOSPutsDeeperPathsLastAndQuotesThem(t *testing.T) {
	t.Parallel()
	policy := sandbox.Policy{Dir: "/nowhere", Writable: []string{`/nowhere/a"b/checkout`}, Hidden: []string{`/nowhere/a"b`}}
	start, rules, _ := strings.Cut(policy.SeatbeltProfile(), "(subpath \"/dev\"))\n")
	assert.Contains(t, start, "(deny file-read-data file-read-xattr file-write*)\n")
	assert.Equal(t, `(deny file-read-data file-read-xattr file-write* (subpath "/nowhere/a\"b"))
(deny network-outbound (remote unix-socket (subpath "/nowhere/a\"b")))
(allow file-read-data file-read-xattr file-write* (subpath "/nowhere/a\"b/checkout"))
(allow network-outbound (remote unix-socket (subpath "/nowhere/a\"b/checkout")))
(allow file-read-data (literal "/nowhere"))
(allow file-read-data (literal "/"))
`, rules)
}

func TestBubblewrapsSecondTryHasTheWholeInput(t *testing.T) {
	dir := t.TempDir()
	const failsOnce = `#!/bin/sh
[ -e tried ] || { : > tried; cat > /dev/null; exit 1; }
while [ "$1" != -- ]; do shift; done
shift
exec "$@"
`
	program := filepath.Join(dir, "bwrap")
	require.NoError(t, os.WriteFile(program, []byte(failsOnce), 0o700))
	var lines []string
	run(t.Context(), t, sandbox.Bubblewrap(program), policyIn(dir, "", ".", ""), strings.NewReader("the prompt\n"), "cat", func(line string) {
		lines = append(lines, line)
	})
	assert.Equal(t, []string{"the prompt"}, lines)
}
