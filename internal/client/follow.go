package client

import (
	"bufio"
	"context"
	"encoding/json"
	"net/http"
	"strconv"
	"strings"
	"time"

	"github.com/batonqueue/baton/internal/support/retry"
	"github.com/batonqueue/baton/internal/workflow"
)

// silenceLimit is three of the server's keep-alives.
const silenceLimit = 45 * time.Second

// Follow passes on events until ctx ends, receive fails, or the server refuses. Once it has been
// connected it outlasts any outage, and resumes where it was.
func (c *Client) Follow(ctx context.Context, args workflow.EventsArgs, receive func(workflow.Event) error) error {
	for connected := false; ; {
		opened, err := c.readStream(ctx, &args, receive)
		connected = connected || opened
		if ctx.Err() == nil && err != nil && (!connected || !mayRetry(err, repeatable)) {
			return err
		}
		if retry.Sleep(ctx, time.Second) != nil {
			return nil
		}
	}
}

// readStream keeps args.After at the last id seen.
func (c *Client) readStream(ctx context.Context, args *workflow.EventsArgs, receive func(workflow.Event) error) (opened bool, err error) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	watchdog := time.AfterFunc(silenceLimit, cancel)
	defer watchdog.Stop()
	response, err := c.send(ctx, http.MethodGet, "/events", args)
	if err != nil {
		return false, err
	}
	defer response.Body.Close()

	lines := bufio.NewReader(response.Body)
	var event workflow.Event
	for {
		line, err := lines.ReadString('\n')
		if err != nil {
			return true, c.unavailable(err)
		}
		watchdog.Reset(silenceLimit)
		switch name, value, _ := strings.Cut(strings.TrimSpace(line), ": "); name {
		case "id":
			event.ID, err = strconv.ParseInt(value, 10, 64)
		case "data":
			err = json.Unmarshal([]byte(value), &event.Entry)
		case "":
			if event.Entry.ID != 0 {
				err = receive(event)
			}
			args.After, event.Entry = new(event.ID), workflow.Entry{}
		}
		if err != nil {
			return true, err
		}
	}
}
