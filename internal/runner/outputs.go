package runner

import (
	"context"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/batonqueue/baton/internal/deliverable/builds"
	"github.com/batonqueue/baton/internal/git"
	"github.com/batonqueue/baton/internal/machine"
	"github.com/batonqueue/baton/internal/support/access"
	"github.com/batonqueue/baton/internal/support/refusal"
	"github.com/batonqueue/baton/internal/workflow"
)

// maxOutputs is how many files the runner uploads for one attempt, since a careless pattern can match thousands.
const maxOutputs = 100

// outputUpload collects the output files of one attempt on the server.
type outputUpload struct {
	machine *machine.Machine
	claim   *claim
	// commit is the one whose builds it has, and failedGates are those of them that send the stage back.
	commit      string
	failedGates []workflow.CheckResult
	// stored has the files that are on the server by their paths, and leftOut a sentence for each file that is not.
	stored    map[string]workflow.File
	leftOut   []string
	overLimit int
	// notes are for the worker's report.
	notes []string
}

// uploadMatching uploads the checkout's files that the patterns match, apart from those that are there already.
func (u *outputUpload) uploadMatching(ctx context.Context, checkout *git.Checkout, patterns []string) error {
	if len(patterns) == 0 {
		return nil
	}
	root, err := checkout.Open(checkout.Dir)
	if err != nil {
		u.leftOut = append(u.leftOut, err.Error())
		return nil
	}
	defer root.Close()
	for _, name := range builds.Matching(root, patterns) {
		_, isStored := u.stored[name]
		if isStored || name == ".git" || checkout.WasCopied(name) {
			continue
		}
		if err := u.uploadFile(ctx, root, name); err != nil {
			return err
		}
	}
	return nil
}

// allNotes returns the notes for the report, with one that names the files that were left out.
func (u *outputUpload) allNotes() []string {
	leftOut := slices.Clone(u.leftOut)
	if u.overLimit > 0 {
		leftOut = append(leftOut, fmt.Sprintf("%d more files are past the limit of %d for an attempt", u.overLimit, maxOutputs))
	}
	if len(leftOut) == 0 {
		return u.notes
	}
	return append(slices.Clone(u.notes), "The runner did not upload these outputs:\n\n"+listLines(leftOut))
}

// deleteEarlierOutputs deletes what was uploaded earlier in this attempt, which is no evidence of the work as it is now.
func (u *outputUpload) deleteEarlierOutputs(ctx context.Context, files []workflow.File) error {
	for _, file := range files {
		if file.IsOutputOf(u.claim.pack.Stage.ID, u.claim.pack.Stage.Attempt) {
			args := workflow.DeleteFileArgs{OnFile: workflow.OnFile{File: file.ID}, ChangesFiles: u.changesFiles()}
			if _, err := callServer(ctx, u.claim, u.claim.role.key.Client.DeleteFile, args); err != nil && refusal.ReasonOf(err) != refusal.NotFound {
				return err
			}
		}
	}
	return nil
}

func (u *outputUpload) changesFiles() workflow.ChangesFiles {
	return workflow.ChangesFiles{Claim: u.claim.pack.Claim, WriteRequest: access.WriteRequest{Agent: u.claim.agentName()}}
}

// uploadFile uploads a file under root, unless it holds a secret.
func (u *outputUpload) uploadFile(ctx context.Context, root *os.Root, name string) error {
	if len(u.stored) >= maxOutputs {
		u.overLimit++
		return nil
	}
	file, err := root.Open(name)
	if err != nil {
		u.leftOut = append(u.leftOut, err.Error())
		return nil
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return err
	}
	secret, err := u.machine.HoldsSecret(name, io.LimitReader(file, workflow.MaxFileBytes), u.claim.allowance)
	if err != nil {
		return err
	}
	if secret {
		u.leftOut = append(u.leftOut, name+" holds a secret")
		return nil
	}
	return u.upload(ctx, name, file, info.Size())
}

func (u *outputUpload) uploadText(ctx context.Context, path, text string) error {
	return u.upload(ctx, path, strings.NewReader(text), int64(len(text)))
}

func (u *outputUpload) upload(ctx context.Context, path string, content io.ReaderAt, size int64) error {
	args := workflow.PutFileArgs{OnTask: workflow.OnTask{Task: u.claim.pack.Task.Ref}, Path: path, Bytes: size, ChangesFiles: u.changesFiles()}
	result, err := retryWhileUnavailable(ctx, u.claim.server, func(ctx context.Context) (workflow.FileResult, error) {
		return u.claim.role.key.Client.PutFile(ctx, args, content)
	})
	switch refusal.ReasonOf(err) {
	case refusal.Invalid, refusal.TooLarge, refusal.Conflict:
		u.leftOut = append(u.leftOut, err.Error())
		return nil
	default:
		u.stored[path] = result.File
		return err
	}
}
