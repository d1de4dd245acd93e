package server_test

import (
	"bufio"
	"cmp"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/stretchr/testify/require"

	"github.com/batonqueue/baton/internal/account"
	"github.com/batonqueue/baton/internal/support/access"
	"github.com/batonqueue/baton/internal/support/refusal"
	. "github.com/batonqueue/baton/internal/testing/batontest"
	"github.com/batonqueue/baton/internal/testing/bundletest"
	"github.com/batonqueue/baton/internal/transport/problem"
	"github.com/batonqueue/baton/internal/transport/rest"
	"github.com/batonqueue/baton/internal/workflow"
)

// hiddenProject is the project that the limited person may not see. Each text in it has hiddenText, which no call names.
const (
	hiddenProject = "vault"
	hiddenText    = "of vault"
)

// filledProject is a project that has one of everything, with the value for each placeholder of a row.
type filledProject struct {
	slug   string
	values map[string]any
}

func fillProject(w *World, slug string) filledProject {
	w = w.In(slug)
	text := "Text of " + slug
	w.Configure(fmt.Sprintf(`"rules": %q, "title": %[1]q`, text))
	key := w.KeyWith(account.CreateKeyArgs{Name: text, Scopes: []access.Scope{access.ScopeRead}, Projects: []string{slug}})
	w.Worker = w.Key("Worker of "+slug, access.ScopeWork, access.ScopeLand)
	Do(w, w.Queue.AnnounceRunner, w.Worker, `{"name": %q, "role": "worker", "project": %q, "fault": %[1]q}`, text, slug)
	create := func(ready bool, stages string) *workflow.Task {
		return Do(w, w.Queue.CreateTask, w.Manager, `{"project": %q, "title": %q, "spec": %[2]q, "ready": %t, %s}`, slug, text, ready, stages).Task
	}
	report := func(pack *workflow.Package) *workflow.Stage {
		return Do(w, w.Queue.Report, w.Worker, `{"stage": %d, "claim": %q, "report": %q, "notes": [%[3]q], "diff": %q, "model": %[3]q,
			"usage": {"input_tokens": 1000, "cost_usd": 1.25}}`, pack.Stage.ID, pack.Claim, text, NewFileDiff("a.txt", text)).Stage
	}

	create(true, OneStage)
	w.Accept(report(w.Claim()))
	task := create(true, HumanStage)
	file := w.PutInput(task, "given.txt", text)
	pack := w.Claim()
	run := w.StartRun(pack, `"role": "worker"`).Add("message", text).Finish(`"status": "succeeded"`)
	stage := report(pack)
	remark := Do(w, w.Queue.Comment, w.Person, `{"task": %d, "body": %q}`, task.ID, text).Entry
	create(true, HumanStage)
	report(w.Claim())
	create(true, OneStage)
	w.Ask(w.Claim(), text, "Yes")
	create(true, OneStage)
	w.BlameBase(w.Worker, w.Claim())
	create(true, OneStage)
	w.Claim()
	create(true, OneStage)
	draft := create(false, OneStage)
	bundle := bundletest.Store(w.T, w.T.TempDir(), "a.md", "A")
	giveBundles(w, task.ID, bundle)
	settleBaseWaits(w)
	w.AwaitDeliveries()
	w.SumUsage()

	return filledProject{slug, map[string]any{
		"project": slug, "slug": slug, "task": task.ID, "draft": draft.ID, "id": stage.ID, "stage": stage.ID, "*": stage.ID,
		"ref": fmt.Sprint(task.Ref, "/1"), "run": run.ID, "file": file.ID, "entry": remark.ID, "path": "more.txt",
		"note": Scalar[int64](w, "SELECT max(id) FROM notes"), "key": strings.TrimPrefix(key.Credential, "key:"), "user": w.Person.PersonID,
		"part": task.ID, "bundle": bundle, "move": "cancel",
	}}
}

// linkProjects ties the two projects together in each way that could carry a name across: by dependencies, and by a runner of both.
func linkProjects(w *World, own, other filledProject) {
	needed := w.In(other.slug).Task(OneStage)
	Do(w, w.Queue.UpdateTask, w.Manager, `{"task": %d, "depends_on": [%d]}`, own.values["draft"], needed.ID)
	w.In(own.slug).Task(fmt.Sprintf(`"depends_on": [%d], %s`, needed.ID, OneStage))
	w.In(other.slug).Task(fmt.Sprintf(`"depends_on": [%d], %s`, own.values["task"], OneStage))
	Do(w, w.Queue.CancelTask, w.Manager, `{"task": %d}`, needed.ID)
	Do(w, w.Queue.AnnounceRunner, w.Worker, `{"name": "shared", "role": "worker", "paused": "The origin of vault is away.",
		"unreachable": [{"project": "vault", "reason": "It has no clone."}]}`)
	w.Sweep()
	w.AwaitDeliveries()
	w.SumUsage()
}

// visitor is a limited person, with a credential for each way in.
type visitor struct {
	*World
	browser, program Caller
	assistant        Agent
}

const visitorsTelegramID = 77

func newVisitor(w *World, projects ...string) visitor {
	browser := w.LimitedPerson("visitor", projects...)
	w.LinkTelegram(browser, visitorsTelegramID)
	return visitor{w, browser, w.Assistant(browser, account.ResourceAPI), w.MCP(w.Assistant(browser, account.ResourceMCP))}
}

// try makes a row's call on the project. It returns "ok" or the reason of the refusal, and all of the answer.
func (v visitor) try(row reachRow, in filledProject) (outcome, answer string) {
	name := in.fill(v.T, strings.Replace(row.name, "files/{id}", "files/{file}", 1))
	arguments := in.fill(v.T, row.arguments)
	if target, rest, redirected := strings.Cut(arguments, " => "); redirected {
		name, arguments = target, rest
	}
	if strings.HasPrefix(arguments, "?") {
		name, arguments = name+strings.ReplaceAll(arguments, "#", "%23"), ""
	}
	switch row.way {
	case "rest":
		reply := v.Request(v.program, row.verb, rest.Prefix+name, arguments)
		return v.outcomeOf(reply.Status, reply.Body), string(reply.Body)
	case "stream":
		return v.follow(name)
	case "page":
		return v.open(row.verb, name, arguments)
	case "tool":
		result, err := v.assistant.Try(name, cmp.Or(arguments, "{}"))
		return cmp.Or(string(refusal.ReasonOf(err)), "ok"), fmt.Sprint(string(result), err)
	case "resource":
		return v.readResource(name)
	default:
		return v.tap(name, in)
	}
}

func (v visitor) outcomeOf(status int, body []byte) string {
	if status < http.StatusBadRequest {
		return "ok"
	}
	return string(Decode[problem.Problem](v.T, body).Reason)
}

func (v visitor) open(method, path, form string) (outcome, answer string) {
	if method == http.MethodGet {
		reply := v.Request(v.browser, method, path, "", "Baton-Showing", "always-the-same")
		return reply.Outcome(), reply.Header.Get("Location") + reply.Text()
	}
	if strings.HasSuffix(path, "/files") {
		const upload = "--part\r\nContent-Disposition: form-data; name=\"files\"; filename=\"new.txt\"\r\n\r\nText\r\n--part--\r\n"
		reply := v.Request(v.browser, method, path, upload, "Content-Type", "multipart/form-data; boundary=part")
		return reply.Outcome(), reply.Text()
	}
	values, err := url.ParseQuery(form)
	require.NoError(v.T, err)
	reply := v.Post(v.browser, path, values)
	return reply.Outcome(), reply.Text()
}

func (v visitor) readResource(uri string) (outcome, answer string) {
	read, err := v.assistant.ReadResource(v.T.Context(), &mcp.ReadResourceParams{URI: uri})
	if err == nil {
		return "ok", read.Contents[0].Text
	}
	if strings.Contains(err.Error(), "there is no ") {
		return "not_found", err.Error()
	}
	return err.Error(), err.Error()
}

// openStream starts to follow a stream as a program.
func openStream(w *World, as Caller, path string) *http.Response {
	request, err := http.NewRequestWithContext(w.T.Context(), http.MethodGet, "http://"+w.Addr()+rest.Prefix+path, nil)
	require.NoError(w.T, err)
	request.Header.Set("Authorization", "Bearer "+as.Secret)
	request.Header.Set("Accept", "text/event-stream")
	response, err := (&http.Transport{DisableKeepAlives: true}).RoundTrip(request)
	require.NoError(w.T, err)
	return response
}

// readUntil returns the lines of a stream up to the first that has the text, or up to its end.
func readUntil(lines *bufio.Scanner, text string) string {
	var read strings.Builder
	for lines.Scan() {
		read.WriteString(lines.Text() + "\n")
		if strings.Contains(lines.Text(), text) {
			break
		}
	}
	return read.String()
}

// follow reads a stream to its end, or up to a comment that it makes in the visitor's project.
func (v visitor) follow(path string) (outcome, answer string) {
	response := openStream(v.World, v.program, path)
	defer response.Body.Close()
	last := fmt.Sprint("Comment ", v.Entries(workflow.KindComment), ".")
	if response.StatusCode == http.StatusOK {
		Do(v.World, v.Queue.Comment, v.Manager, `{"task": "shop#2", "body": %q}`, last)
	}
	answer = readUntil(bufio.NewScanner(response.Body), last)
	return v.outcomeOf(response.StatusCode, []byte(answer)), answer
}

// tap presses the button for an action, under the last message about the project that has one.
func (v visitor) tap(action string, in filledProject) (outcome, answer string) {
	for _, message := range slices.Backward(v.Telegram.Messages(Group)) {
		for i, button := range message.Buttons {
			if !strings.Contains(message.Text, in.slug+"#") || !strings.HasPrefix(button.Data, action+" ") {
				continue
			}
			before := v.Fingerprint()
			answer = v.Tap(visitorsTelegramID, message, i)
			switch {
			case strings.Contains(strings.ToLower(answer), "there is no task"):
				return "not_found", answer
			case v.Fingerprint() != before || strings.Contains(answer, "reply with your remarks"):
				return "ok", answer
			default:
				return answer, answer
			}
		}
	}
	return "no such button", ""
}
