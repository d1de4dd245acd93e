package terminal

import (
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
	"sync"
	"time"

	"golang.org/x/term"
	"golang.org/x/time/rate"
)

// Board prints events, and on a terminal keeps a line for each running job below them.
type Board struct {
	mu   sync.Mutex
	out  *os.File
	live bool
	jobs map[string]job
	// drawn counts the job lines that are on the screen.
	drawn int
	// next is the pending redraw, if any.
	next *time.Timer
}

type job struct {
	activity string
	since    time.Time
	printing *rate.Limiter
}

const (
	redrawInterval = 200 * time.Millisecond
	// Past a burst, a job gets a plain line each plainInterval, so that a talkative one cannot flood a log.
	plainBurst    = 10
	plainInterval = 5 * time.Second
	activityChars = 200
)

// NewBoard writes plain lines unless out is a terminal.
func NewBoard(out *os.File) *Board {
	return &Board{out: out, live: term.IsTerminal(int(out.Fd())) && os.Getenv("TERM") != "dumb", jobs: map[string]job{}}
}

// Say prints an event.
func (b *Board) Say(text string) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.draw(stamped(Line(text)))
}

// Show sets what a job is doing.
func (b *Board) Show(name, activity string) {
	b.mu.Lock()
	defer b.mu.Unlock()
	j, known := b.jobs[name]
	if !known {
		j.since, j.printing = time.Now(), rate.NewLimiter(rate.Every(plainInterval), plainBurst)
	}
	j.activity = fmt.Sprintf("%.*s", activityChars, Line(fmt.Sprintf("%.*s", 2*activityChars, activity)))
	if !b.live && j.printing.Allow() {
		b.draw(stamped(Line(name) + ": " + j.activity))
	}
	if b.jobs[name] = j; !known {
		b.draw("")
	}
}

// Hide removes a job.
func (b *Board) Hide(name string) {
	b.mu.Lock()
	defer b.mu.Unlock()
	delete(b.jobs, name)
	b.draw("")
}

func stamped(line string) string { return time.Now().Format(time.TimeOnly) + "  " + line + "\n" }

// draw is called with the lock held.
func (b *Board) draw(event string) {
	if !b.live {
		fmt.Fprint(b.out, event)
		return
	}
	const eraseLineAbove, wrapOff, wrapOn = "\r\x1b[A\x1b[2K", "\x1b[?7l", "\x1b[?7h"
	var jobs strings.Builder
	// A line that has scrolled away cannot be erased.
	names := slices.Sorted(maps.Keys(b.jobs))
	if _, height, _ := term.GetSize(int(b.out.Fd())); height > 1 {
		names = names[:min(len(names), height-1)]
	}
	for _, name := range names {
		j := b.jobs[name]
		fmt.Fprintf(&jobs, "%8s  \x1b[1m%s\x1b[0m  %s\n", time.Since(j.since).Truncate(time.Second), Line(name), j.activity)
	}
	fmt.Fprint(b.out, strings.Repeat(eraseLineAbove, b.drawn)+event+wrapOff+jobs.String()+wrapOn)
	if b.drawn = len(names); b.drawn > 0 && b.next == nil {
		b.next = time.AfterFunc(redrawInterval, func() {
			b.mu.Lock()
			defer b.mu.Unlock()
			b.next = nil
			b.draw("")
		})
	}
}
