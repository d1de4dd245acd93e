package agent

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net/http"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/coder/acp-go-sdk"

	"github.com/batonqueue/baton/internal/machine/config"
	"github.com/batonqueue/baton/internal/support/process"
	"github.com/batonqueue/baton/internal/support/validate"
	"github.com/batonqueue/baton/internal/workflow"
)

// acpAuthRequired is the protocol's error code for an agent that nobody has signed in to.
const acpAuthRequired = -32000

// acpAgent is the backend for any agent that speaks the Agent Client Protocol on its standard streams.
type acpAgent struct{ config.Role }

// acpSession is one conversation with such an agent.
type acpSession struct {
	acpAgent
	*acp.Connection
	job     Job
	updates *acpUpdates
	id      acp.SessionId
	reply   Reply
	// lacksTokens is true if a turn has ended without the count of all its tokens, and isCutShort if one that had begun has not ended.
	lacksTokens, isCutShort bool
}

func (a acpAgent) Ask(ctx context.Context, job Job) (Reply, error) {
	return a.converse(ctx, job, func(ctx context.Context, s *acpSession) error {
		if _, err := s.open(ctx); err != nil {
			return err
		}
		// The protocol has no schema for an answer, so the agent is told when its answer is not one.
		prompt := job.Prompt
		for range maxAsks {
			if err := s.prompt(ctx, prompt); err != nil {
				return err
			}
			fault := job.CheckAnswer(s.reply.Answer)
			if fault == nil {
				break
			}
			prompt = askAgain(fault)
		}
		return nil
	})
}

// Probe opens a session, which asks no model and fails if the agent needs a login.
func (a acpAgent) Probe(ctx context.Context, job Job) (detail string, err error) {
	_, err = a.converse(ctx, job, func(ctx context.Context, s *acpSession) (err error) {
		detail, err = s.open(ctx)
		return err
	})
	return detail, err
}

// converse starts the agent, has talk hold the conversation, and then ends the agent.
func (a acpAgent) converse(ctx context.Context, job Job, talk func(context.Context, *acpSession) error) (Reply, error) {
	// The agent's input is a file, so that nothing has to copy to it after the agent has gone.
	agentInput, toAgent, err := os.Pipe()
	if err != nil {
		return Reply{}, err
	}
	defer toAgent.Close()
	fromAgent, agentOutput := io.Pipe()
	s := &acpSession{acpAgent: a, job: job, updates: newACPUpdates(job)}
	s.Connection = acp.NewConnection(s.answerRequest, toAgent, fromAgent)
	s.SetLogger(slog.New(slog.DiscardHandler))

	var lastStderr string
	program := a.program()
	program.Stdin = agentInput
	program.Stderr = func(line string) { keepLastNonBlank(&lastStderr, line) }
	program.Stdout = func(line string) {
		taken := s.updates.take(line)
		if !taken {
			_, _ = io.WriteString(agentOutput, line+"\n")
		}
	}
	running, stop := context.WithCancel(ctx)
	defer stop()
	talked := make(chan error, 1)
	go func() {
		talked <- talk(running, s)
		// The end of its input tells the agent to exit.
		_ = toAgent.Close()
		time.AfterFunc(exitGrace, stop)
	}()
	exit, runErr := runProgram(running, job, program)
	_ = agentInput.Close()
	_ = agentOutput.Close()
	err = <-talked
	s.updates.endMessage()
	s.settleUsage()
	if runErr != nil || err == nil {
		return s.reply, runErr
	}
	return s.reply, classifyACPError(err, s.updates.agentFailed(), exit, lastStderr)
}

// classifyACPError turns the error of a conversation into a [SetupError], an [OutageError] or a plain failure.
// The library reports a lost connection as it does the agent's own errors, so fromAgent has to tell them apart.
func classifyACPError(err error, fromAgent bool, exit process.Result, lastStderr string) error {
	refusal, refused := errors.AsType[*acp.RequestError](err)
	if !refused {
		return err
	}
	var data struct{ Details, ErrorName string }
	_ = json.Unmarshal(refusal.Data, &data)
	failure := providerError{Message: strings.TrimSpace(refusal.Message + " " + data.Details)}
	switch {
	case !fromAgent:
		return noAnswerError(exit, lastStderr)
	case refusal.Code == acpAuthRequired || data.ErrorName == "ProviderAuthError":
		return &SetupError{"it needs a login: " + failure.Message}
	case http.StatusText(refusal.Code) != "":
		// Gemini CLI gives the provider's status as the code.
		failure.Status = refusal.Code
	}
	return failure.classify()
}

// open starts a session in the job's directory with the role's model, and returns the agent's name and version.
func (s *acpSession) open(ctx context.Context) (string, error) {
	hello, err := acp.SendRequest[acp.InitializeResponse](s.Connection, ctx, acp.AgentMethodInitialize, acp.InitializeRequest{ProtocolVersion: acp.ProtocolVersionNumber})
	if err != nil {
		return "", err
	}
	if hello.ProtocolVersion != acp.ProtocolVersionNumber {
		return "", &SetupError{fmt.Sprintf("it speaks version %d of the Agent Client Protocol, and the runner version %d", hello.ProtocolVersion, acp.ProtocolVersionNumber)}
	}
	session, err := acp.SendRequest[acp.NewSessionResponse](s.Connection, ctx, acp.AgentMethodSessionNew, acp.NewSessionRequest{Cwd: s.job.Dir, McpServers: []acp.McpServer{}})
	if err != nil {
		return "", err
	}
	s.id = session.SessionId
	info := cmp.Or(hello.AgentInfo, &acp.Implementation{Name: s.Command[0]})
	return info.Name + " " + info.Version, s.chooseModel(ctx, session.ConfigOptions)
}

// chooseModel gives the session the role's model, or notes the agent's own choice if the role names none.
func (s *acpSession) chooseModel(ctx context.Context, options []acp.SessionConfigOption) error {
	i := slices.IndexFunc(options, func(option acp.SessionConfigOption) bool {
		return option.Select != nil && option.Select.Category != nil && *option.Select.Category == acp.SessionConfigOptionCategoryModel
	})
	if i >= 0 {
		s.reply.Model = string(options[i].Select.CurrentValue)
	}
	wanted := s.sessionModel()
	if wanted == "" || wanted == s.reply.Model {
		return nil
	}
	if i < 0 {
		return &SetupError{fmt.Sprintf("it offers no choice of model, so take out %s and name the model in its command", s.Field("model"))}
	}
	choice := acp.SetSessionConfigOptionValueId{SessionId: s.id, ConfigId: options[i].Select.Id, Value: acp.SessionConfigValueId(wanted)}
	s.reply.Model = wanted
	_, err := acp.SendRequest[json.RawMessage](s.Connection, ctx, acp.AgentMethodSessionSetConfigOption, choice)
	if err != nil && s.updates.agentFailed() {
		return &SetupError{fmt.Sprintf("it refuses the model %s: %v", wanted, err)}
	}
	return err
}

// prompt has the agent take one turn, and keeps its last message as the answer.
func (s *acpSession) prompt(ctx context.Context, text string) error {
	request := acp.PromptRequest{SessionId: s.id, Prompt: []acp.ContentBlock{acp.TextBlock(text)}}
	s.updates.beginTurn()
	turn, err := acp.SendRequest[acp.PromptResponse](s.Connection, ctx, acp.AgentMethodSessionPrompt, request)
	if err != nil {
		s.isCutShort = s.updates.workedInTurn()
		return err
	}
	s.reply.Answer = finalObject(s.updates.endMessage())
	// OpenCode gives the tokens of only its last call to the model.
	lacksCalls := s.Product() == config.OpenCode && s.updates.calledToolInTurn()
	s.lacksTokens = s.lacksTokens || turn.Usage == nil || lacksCalls
	s.reply.Usage.Add(acpUsage(turn.Usage))
	if turn.StopReason != acp.StopReasonEndTurn {
		return fmt.Errorf("it stopped before the end of its turn: %s", turn.StopReason)
	}
	return nil
}

// settleUsage gives the reply the session's cost, and says if some of that is not known. A cost that the agent reports covers all the calls of its own session.
func (s *acpSession) settleUsage() {
	s.reply.Usage.CostUSD = s.updates.cost
	lacksSubagents := s.Product() == config.OpenCode && s.updates.hasDelegated
	if s.isCutShort || lacksSubagents || s.lacksTokens && s.updates.cost == 0 {
		s.reply.Usage.UnknownCosts = 1
	}
}

// acpUsage converts a turn's token counts. Some agents count what was read from the cache as input
// and others beside it, so the input is worked out from the total.
func acpUsage(usage *acp.Usage) *workflow.Usage {
	if usage == nil {
		return nil
	}
	var cached, thought int64
	validate.Assign(&cached, usage.CachedReadTokens)
	validate.Assign(&thought, usage.ThoughtTokens)
	output := usage.OutputTokens + thought
	return &workflow.Usage{InputTokens: max(usage.TotalTokens-output, usage.InputTokens) - cached, CachedTokens: cached, OutputTokens: output}
}

// answerRequest answers what the agent asks of its client. The runner offers no files and no terminal, so that is only permission.
func (s *acpSession) answerRequest(_ context.Context, method string, params json.RawMessage) (any, *acp.RequestError) {
	var request acp.RequestPermissionRequest
	if method != acp.ClientMethodSessionRequestPermission {
		return nil, acp.NewMethodNotFound(method)
	}
	if err := json.Unmarshal(params, &request); err != nil {
		return nil, acp.NewInvalidParams(err.Error())
	}
	// An answer for always could be saved in the user's settings.
	wanted := acp.PermissionOptionKindRejectOnce
	if s.allows(s.updates.kindOf(request.ToolCall)) {
		wanted = acp.PermissionOptionKindAllowOnce
	}
	outcome := acp.NewRequestPermissionOutcomeCancelled()
	if i := slices.IndexFunc(request.Options, func(option acp.PermissionOption) bool { return option.Kind == wanted }); i >= 0 {
		outcome = acp.NewRequestPermissionOutcomeSelected(request.Options[i].OptionId)
	}
	return acp.RequestPermissionResponse{Outcome: outcome}, nil
}

// allows reports whether the role may use a kind of tool.
func (a acpAgent) allows(kind acp.ToolKind) bool {
	switch kind {
	case acp.ToolKindRead, acp.ToolKindSearch, acp.ToolKindThink:
		return true
	case acp.ToolKindFetch:
		return a.Network
	case acp.ToolKindOther:
		return a.Name == config.Worker || len(a.MCPServers) > 0
	default:
		return runsCommands(a.Role) && kind != acp.ToolKindSwitchMode
	}
}
