//go:build load && linux

// Package load_test sends costly input to the built program, and checks the most memory that it ever held.
package load_test

import (
	"bufio"
	"flag"
	"fmt"
	"io"
	"log"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	. "github.com/batonqueue/baton/internal/testing/batontest"
	"github.com/batonqueue/baton/internal/testing/pgtest"
)

// maxMB is the resident memory that no input may take the program past.
const maxMB = 300

var program = flag.String("program", "", "the program to test, instead of building this one")

func TestMain(m *testing.M) {
	flag.Parse()
	dir, err := os.MkdirTemp("", "baton-load-")
	if err != nil {
		log.Fatal(err)
	}
	if *program == "" {
		*program = filepath.Join(dir, "baton")
		if output, err := exec.Command("go", "build", "-o", *program, "../../../cmd/baton").CombinedOutput(); err != nil {
			log.Fatalf("%v\n%s", err, output)
		}
	}
	code := pgtest.Run(m)
	_ = os.RemoveAll(dir)
	os.Exit(code)
}

// atBothSizes runs a test at its input's size and at ten times that.
func atBothSizes(t *testing.T, test func(t *testing.T, scale int)) {
	for _, scale := range []int{1, 10} {
		t.Run(fmt.Sprint("x", scale), func(t *testing.T) { test(t, scale) })
	}
}

// target is a server process. Its World, another replica on the same database, sets up the data.
type target struct {
	*World
	process *Process
}

// start starts a server on loopback.
func start(t *testing.T) target {
	w := Start(t)
	command := exec.Command(*program, "serve", "--listen", "127.0.0.1:0", "--public-url", w.URL, "--telegram-api-url", w.Telegram.URL)
	command.Env = []string{"BATON_DATABASE_URL=" + w.Config.DatabaseURL, "BATON_SECRET_KEY=" + SecretKey}
	process, err := Serve(command)
	require.NoError(t, err)
	t.Cleanup(process.Kill)
	return target{w, process}
}

// check requires that other callers are served, with small and large requests, and that the server has stayed within its memory.
func (s target) check() {
	other := s.Key("other", "tasks:write")
	assert.Equal(s.T, 201, s.call(other, "POST", "/api/v1/tasks", largestTask))
	assert.Equal(s.T, 200, s.call(other, "GET", "/api/v1/queue", ""))
	assert.Equal(s.T, 200, s.call(Caller{}, "GET", "/login", ""))

	status, err := os.ReadFile(fmt.Sprintf("/proc/%d/status", s.process.PID()))
	require.NoError(s.T, err)
	peakKB, _ := strconv.Atoi(regexp.MustCompile(`VmHWM:\s*(\d+)`).FindStringSubmatch(string(status))[1])
	checkPeak(s.T, peakKB)
}

func checkPeak(t *testing.T, peakKB int) {
	t.Logf("peak: %d MB", peakKB<<10/1e6)
	assert.Less(t, peakKB<<10, maxMB*1_000_000)
}

// send opens a connection and sends a request that declares length bytes of body, from a goroutine that sending counts.
// The connection stays open until the test ends.
func (s target) send(sending *sync.WaitGroup, as Caller, method, path string, length int, body []byte) net.Conn {
	conn, err := net.Dial("tcp", strings.TrimPrefix(s.process.URL, "http://"))
	require.NoError(s.T, err)
	s.T.Cleanup(func() { _ = conn.Close() })
	// The deadline catches hangs; it does not test speed.
	require.NoError(s.T, conn.SetDeadline(time.Now().Add(2*time.Minute)))
	contentType := "application/x-www-form-urlencoded"
	if as.Secret != "" {
		contentType = "application/json"
	}
	sending.Go(func() {
		// A server that refuses may close the connection first.
		_, _ = fmt.Fprintf(conn, "%s %s HTTP/1.1\r\nHost: localhost\r\nAuthorization: Bearer %s\r\nCookie: %s\r\nContent-Type: %s\r\nContent-Length: %d\r\n\r\n",
			method, path, as.Secret, as.Cookie, contentType, length)
		_, _ = conn.Write(body)
	})
	return conn
}

// open sends count copies of a request at once, and reads nothing.
func (s target) open(count int, as Caller, method, path, body string) (conns []net.Conn) {
	data := []byte(body)
	for range count {
		conns = append(conns, s.send(new(sync.WaitGroup), as, method, path, len(data), data))
	}
	return conns
}

// statuses counts the connections' answers by status. It reads their bodies only if whole is set.
func statuses(t *testing.T, conns []net.Conn, whole bool) map[int]int {
	var reading sync.WaitGroup
	found := make([]int, len(conns))
	for i, conn := range conns {
		reading.Go(func() {
			response, err := http.ReadResponse(bufio.NewReader(conn), nil) //nolint:bodyclose // Closing would read it.
			if !assert.NoError(t, err) {
				return
			}
			if found[i] = response.StatusCode; whole {
				_, _ = io.Copy(io.Discard, response.Body)
			}
		})
	}
	reading.Wait()
	counts := map[int]int{}
	for _, status := range found {
		counts[status]++
	}
	return counts
}

// call sends one request and returns its status.
func (s target) call(as Caller, method, path, body string) (status int) {
	for status = range statuses(s.T, s.open(1, as, method, path, body), true) {
		break
	}
	return status
}

// flood sends count copies of a request at once, and requires that each answer has one of the allowed statuses, and some the first.
func (s target) flood(count int, as Caller, method, path, body string, whole bool, allowed ...int) {
	counts := statuses(s.T, s.open(count, as, method, path, body), whole)
	s.T.Logf("%s %s: %v", method, path, counts)
	assert.Positive(s.T, counts[allowed[0]])
	for status := range counts {
		assert.Contains(s.T, allowed, status)
	}
}

// floodUntilServed is [target.flood] for requests that all have to get the status served. Whether some are told to try again, with
// the status busy, depends on the machine's speed. So it sends those again, and requires that each round serves at least one.
func (s target) floodUntilServed(count int, as Caller, method, path, body string, served, busy int) {
	for count > 0 {
		counts := statuses(s.T, s.open(count, as, method, path, body), true)
		s.T.Logf("%s %s: %v", method, path, counts)
		require.Positive(s.T, counts[served])
		require.Equal(s.T, count, counts[served]+counts[busy])
		count = counts[busy]
	}
}
