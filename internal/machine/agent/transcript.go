package agent

import (
	"cmp"
	"encoding/json"
	"fmt"
	"strings"

	"github.com/batonqueue/baton/internal/runs"
)

// Recorder adds an event to a run's transcript. Every backend gives the same four kinds, as text that a person can read.
type Recorder func(kind runs.RunEventKind, text string)

// message records what an agent said. An answer in JSON is put in words.
func (record Recorder) message(text string) {
	var work Work
	var review Review
	var plan SplitPlan
	isWork := Read(text, &work) == nil
	isReview := Read(text, &review) == nil
	isPlan := Read(text, &plan) == nil
	switch {
	case isWork && work.IsQuestion():
		text = strings.Join(append([]string{work.Question + "\n"}, work.Options...), "\n- ")
	case isWork && work.IsPartial():
		text = work.Report + "\n\n**Not finished.** " + work.Left
	case isWork:
		text = work.Report
	case isReview && review.Approves():
		text = review.inWords("**Accept.**")
	case isReview:
		text = review.inWords("**Send back.**")
	case isPlan:
		text = plan.inWords()
	}
	record.unlessBlank(runs.EventMessage, text)
}

// inWords returns the verdict, followed by the remarks and the findings.
func (r *Review) inWords(verdict string) string {
	return r.Findings().WrittenAfter(strings.TrimSpace(verdict + " " + r.Remarks))
}

// inWords returns the title of each task, with those of its stages.
func (p *SplitPlan) inWords() string {
	var text strings.Builder
	for _, task := range p.Tasks() {
		fmt.Fprintf(&text, "\n**%s**\n\n", task.Title)
		for i, stage := range task.Stages {
			fmt.Fprintf(&text, "%d. %s\n", i+1, stage.Title)
		}
	}
	return strings.TrimSpace(text.String())
}

func (record Recorder) unlessBlank(kind runs.RunEventKind, text string) {
	if !isBlank(text) {
		record(kind, text)
	}
}

// Output records a line that a program printed.
func (record Recorder) Output(line string) { record(runs.EventOutput, line) }

func (record Recorder) toolOutput(text string) {
	record.unlessBlank(runs.EventOutput, strings.TrimRight(text, "\n"))
}

// content is a tool's result, which the programs give either as a string or as a list of blocks.
type content string

func (c *content) UnmarshalJSON(data []byte) error {
	var blocks []struct{ Type, Text string }
	if json.Unmarshal(data, (*string)(c)) != nil && json.Unmarshal(data, &blocks) == nil {
		for _, block := range blocks {
			*c += content(cmp.Or(block.Text, "["+block.Type+"]") + "\n")
		}
	}
	return nil
}

// codexStep is one line of the output of codex exec --json, with the fields that a transcript shows.
type codexStep struct {
	Type, Message string
	Error         struct{ Message string }
	Item          struct {
		Type, Text, Message, Command, Status, Server, Tool, Query string
		Output                                                    string `json:"aggregated_output"`
		ExitCode                                                  int    `json:"exit_code"`
		Changes                                                   []struct{ Path, Kind string }
		Arguments                                                 json.RawMessage
		Result                                                    struct{ Content content }
		Error                                                     struct{ Message string }
	}
}

func (*codexParser) transcribe(line string, record Recorder) {
	var step codexStep
	// A field of an unexpected type is skipped, and the others are still read.
	_ = json.Unmarshal([]byte(line), &step)
	if step.Type == "" {
		record.toolOutput(line)
	}
	switch item := step.Item; step.Type + " " + item.Type {
	case "item.completed agent_message", "item.completed reasoning":
		record.message(item.Text)
	case "item.started command_execution":
		record(runs.EventTool, "$ "+item.Command)
	case "item.completed command_execution":
		record.toolOutput(item.Output)
		if item.ExitCode != 0 {
			record.Output(fmt.Sprintf("[exit code %d]", item.ExitCode))
		}
	case "item.completed file_change":
		for _, change := range item.Changes {
			record(runs.EventEdit, change.Kind+" "+change.Path)
		}
		if item.Status == "failed" {
			record.Output("[the edit failed]")
		}
	case "item.started mcp_tool_call":
		record(runs.EventTool, fmt.Sprintf("%s.%s %s", item.Server, item.Tool, item.Arguments))
	case "item.completed mcp_tool_call":
		record.toolOutput(cmp.Or(item.Error.Message, string(item.Result.Content)))
	case "item.completed web_search":
		record(runs.EventTool, "Search the web for "+item.Query)
	default:
		record.toolOutput(cmp.Or(step.Message, step.Error.Message, item.Message))
	}
}

// claudeStep is one line of Claude Code's stream-json output, with the fields that a transcript shows.
type claudeStep struct {
	Type    string
	Result  string
	IsError bool `json:"is_error"`
	Message struct {
		Content []struct {
			Type, ID, Name, Text string
			Input                json.RawMessage
			Content              content
			ToolUseID            string `json:"tool_use_id"`
			IsError              bool   `json:"is_error"`
		}
	}
}

func (p *claudeParser) transcribe(line string, record Recorder) {
	var step claudeStep
	_ = json.Unmarshal([]byte(line), &step)
	if step.Type == "" {
		record.toolOutput(line)
	} else if step.IsError {
		record.toolOutput(step.Result)
	}
	for _, block := range step.Message.Content {
		switch {
		case block.Type == "text" && step.Type == "assistant":
			record.message(block.Text)
		case block.Type == "tool_use" && block.Name == "StructuredOutput":
			p.answerCall = block.ID
			record.message(string(block.Input))
		case block.Type == "tool_use":
			record(describeClaudeTool(block.Name, block.Input))
		case block.Type == "tool_result" && (block.IsError || block.ToolUseID != p.answerCall):
			record.toolOutput(string(block.Content))
		}
	}
}

// describeClaudeTool returns the event for a call of one of Claude Code's tools.
func describeClaudeTool(name string, arguments json.RawMessage) (runs.RunEventKind, string) {
	var input struct {
		Command, Pattern, Content, URL, Query string
		Path                                  string `json:"file_path"`
		Notebook                              string `json:"notebook_path"`
		Old                                   string `json:"old_string"`
		New                                   string `json:"new_string"`
	}
	_ = json.Unmarshal(arguments, &input)
	switch name {
	case "Bash":
		return runs.EventTool, "$ " + input.Command
	case "Write":
		return runs.EventEdit, "write " + input.Path + markLines("+", input.Content)
	case "Edit", "MultiEdit", "NotebookEdit":
		return runs.EventEdit, "update " + cmp.Or(input.Path, input.Notebook) + markLines("-", input.Old) + markLines("+", input.New)
	default:
		return runs.EventTool, name + " " + cmp.Or(input.Path, input.Pattern, input.URL, input.Query, string(arguments))
	}
}

// markLines returns each line of text after a line break and the mark.
func markLines(mark, text string) string {
	var marked strings.Builder
	for line := range strings.Lines(text) {
		marked.WriteString("\n" + mark + strings.TrimSuffix(line, "\n"))
	}
	return marked.String()
}

func (p *lastLineParser) transcribe(line string, record Recorder) {
	if p.answered && !isBlank(line) {
		record.message(line)
	} else {
		record.Output(line)
	}
}
