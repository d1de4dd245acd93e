package mcpserver

import (
	"context"
	"embed"
	"fmt"
	"strings"

	"github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"

	"github.com/batonqueue/baton/internal/transport/problem"
	"github.com/batonqueue/baton/internal/workflow"
)

//go:embed texts/*.md
var guides embed.FS

func text(name string) string {
	content, err := guides.ReadFile("texts/" + name + ".md")
	if err != nil {
		panic(err)
	}
	return string(content)
}

const (
	rulesURI   = "tasks://rules"
	projectURI = "tasks://projects/"
)

func (d *Server) addResources(core *server.MCPServer) {
	rules := text("instructions") + "\n" + text("work") + "\n" + text("review")
	core.AddResource(
		mcp.NewResource(rulesURI, "rules", mcp.WithResourceDescription("How an agent behaves in this queue"), mcp.WithMIMEType("text/markdown")),
		func(context.Context, mcp.ReadResourceRequest) ([]mcp.ResourceContents, error) {
			return []mcp.ResourceContents{mcp.TextResourceContents{URI: rulesURI, MIMEType: "text/markdown", Text: rules}}, nil
		})
	core.AddResourceTemplate(
		mcp.NewResourceTemplate(projectURI+"{slug}", "project",
			mcp.WithTemplateDescription("A project with its rules, limits and policy"), mcp.WithTemplateMIMEType("application/json")),
		d.readProject)
}

func (d *Server) readProject(ctx context.Context, request mcp.ReadResourceRequest) ([]mcp.ResourceContents, error) {
	var args workflow.GetProjectArgs
	args.Project = strings.TrimPrefix(request.Params.URI, projectURI)
	call := callOf(ctx)
	result, err := d.queue.Project(call.request.Context(), call.actor, &args)
	if err != nil {
		return nil, problem.Of(ctx, d.log, err).Refusal()
	}
	encoded, err := encode(result.Project)
	return []mcp.ResourceContents{mcp.TextResourceContents{URI: request.Params.URI, MIMEType: "application/json", Text: string(encoded)}}, err
}

func addPrompts(core *server.MCPServer) {
	project := mcp.WithArgument("project", mcp.ArgumentDescription("The project's slug"))
	addPrompt(core, "work", "Claim one stage, do it and report", project)
	addPrompt(core, "review", "Judge one reported stage", project)
	addPrompt(core, "plan", "Turn a goal into a task with stages", project, mcp.WithArgument("goal", mcp.ArgumentDescription("What is wanted")))
}

func addPrompt(core *server.MCPServer, name, description string, options ...mcp.PromptOption) {
	prompt := mcp.NewPrompt(name, append(options, mcp.WithPromptDescription(description))...)
	guide := text(name)
	core.AddPrompt(prompt, func(_ context.Context, request mcp.GetPromptRequest) (*mcp.GetPromptResult, error) {
		message := []string{guide}
		for _, argument := range prompt.Arguments {
			if value := request.Params.Arguments[argument.Name]; value != "" {
				message = append(message, fmt.Sprintf("The %s: %s\n", argument.Name, value))
			}
		}
		return mcp.NewGetPromptResult(description, []mcp.PromptMessage{mcp.NewPromptMessage(mcp.RoleUser, mcp.NewTextContent(strings.Join(message, "\n")))}), nil
	})
}
