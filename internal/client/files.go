package client

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/batonqueue/baton/internal/support/retry"
	"github.com/batonqueue/baton/internal/workflow"
)

// Files reads a page of a task's files.
func (c *Client) Files(ctx context.Context, args workflow.ListFilesArgs) (workflow.FilesResult, error) {
	return call[workflow.FilesResult](ctx, c, idempotent, http.MethodGet, taskPath(args.OnTask, "/files"), &args)
}

// AllFiles reads every page of a task's files.
func (c *Client) AllFiles(ctx context.Context, task workflow.TaskRef) (workflow.FilesResult, error) {
	args := workflow.ListFilesArgs{OnTask: workflow.OnTask{Task: task}}
	all := workflow.FilesResult{Files: []workflow.File{}}
	for {
		page, err := c.Files(ctx, args)
		if err != nil {
			return all, err
		}
		all.Files = append(all.Files, page.Files...)
		if page.NextCursor == nil {
			all.BundlesResult = page.BundlesResult
			return all, nil
		}
		args.Cursor = *page.NextCursor
	}
}

// DeleteFile deletes a file.
func (c *Client) DeleteFile(ctx context.Context, args workflow.DeleteFileArgs) (workflow.FileResult, error) {
	return call[workflow.FileResult](ctx, c, notIdempotent, http.MethodDelete, fmt.Sprint("/files/", args.File), &args)
}

// PutFile uploads the first args.Bytes of content.
func (c *Client) PutFile(ctx context.Context, args workflow.PutFileArgs, content io.ReaderAt) (result workflow.FileResult, err error) {
	if err := workflow.CheckFile(args.Path, args.Bytes); err != nil {
		return result, err
	}
	values := query(&args)
	values.Del("task")
	values.Del("path")
	address := url.URL{Path: "/files/" + args.Path, RawQuery: values.Encode()}
	err = c.retryTransfer(ctx, func(ctx context.Context, progress io.Writer) error {
		body := io.TeeReader(io.NewSectionReader(content, 0, args.Bytes), progress)
		return c.upload(ctx, taskPath(args.OnTask, address.RequestURI()), body, args.Bytes, &result)
	})
	if unread, ok := errors.AsType[sourceError](err); ok {
		return result, fmt.Errorf("read %s: %w", args.Path, unread.error)
	}
	return result, err
}

// PutBundle uploads one of a task's bundles. writeArchive writes its files as a tar archive, once for each try.
func (c *Client) PutBundle(ctx context.Context, bundle workflow.OnBundle, writeArchive func(io.Writer) error) (result workflow.BundlesResult, err error) {
	err = c.retryTransfer(ctx, func(ctx context.Context, progress io.Writer) error {
		archive, w := io.Pipe()
		defer archive.Close()
		go func() { w.CloseWithError(writeArchive(w)) }()
		return c.upload(ctx, bundlePath(bundle), io.TeeReader(archive, progress), unknownLength, &result)
	})
	return result, err
}

// DeleteBundle takes a bundle from a task's inputs.
func (c *Client) DeleteBundle(ctx context.Context, args workflow.DeleteBundleArgs) (workflow.BundlesResult, error) {
	return call[workflow.BundlesResult](ctx, c, notIdempotent, http.MethodDelete, bundlePath(args.OnBundle), &args)
}

func bundlePath(on workflow.OnBundle) string {
	return taskPath(on.OnTask, "/bundles/"+url.PathEscape(on.Bundle))
}

const unknownLength = -1

// upload makes one try at sending body to a path of the API, and decodes the answer into result.
// It fails with a [sourceError] if body cannot be read.
func (c *Client) upload(ctx context.Context, path string, body io.Reader, length int64, result any) error {
	body = &sourceReader{Reader: body, left: length}
	if length == 0 {
		body = http.NoBody
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodPut, c.base+"/api/v1"+path, body)
	if err != nil {
		return err
	}
	request.ContentLength = length
	// A server that refuses the upload closes the connection, and its reason would be lost if the body were already on its way.
	request.Header.Set("Expect", "100-continue")
	request.Header.Set("Content-Type", "application/octet-stream")
	response, err := c.do(request)
	if unread, ok := errors.AsType[sourceError](err); ok {
		return unread
	}
	if err != nil {
		return err
	}
	return c.decode(response, result)
}

// sourceError marks a failure to read what is being uploaded, which must not pass for an outage.
type sourceError struct{ error }

// sourceReader fails with a [sourceError], also if its reader ends early.
type sourceReader struct {
	io.Reader
	left int64
}

func (s *sourceReader) Read(p []byte) (int, error) {
	n, err := s.Reader.Read(p)
	s.left -= int64(n)
	switch {
	case err == nil || errors.Is(err, io.EOF) && s.left <= 0:
		return n, err
	case errors.Is(err, io.EOF):
		return n, sourceError{errors.New("it has become shorter")}
	default:
		return n, sourceError{err}
	}
}

// Download returns a function that writes a file's bytes to w, and checks them against the server's checksum.
// If it fails because the server is unavailable, another call goes on where it stopped.
func (c *Client) Download(id int64, w io.Writer) func(context.Context) error {
	var written int64
	hash := sha256.New()
	once := func(ctx context.Context, progress io.Writer) error {
		request, err := http.NewRequestWithContext(ctx, http.MethodGet, fmt.Sprint(c.base, "/api/v1/files/", id), nil)
		if err != nil {
			return err
		}
		// A proxy that compressed the answer would change its ETag.
		request.Header.Set("Accept-Encoding", "identity")
		if written > 0 {
			request.Header.Set("Range", fmt.Sprintf("bytes=%d-", written))
		}
		response, err := c.do(request)
		if err != nil {
			return err
		}
		defer response.Body.Close()
		body := &sourceReader{Reader: response.Body, left: response.ContentLength}
		n, err := io.Copy(io.MultiWriter(w, hash, progress), body)
		written += n
		if broken, ok := errors.AsType[sourceError](err); ok {
			return c.unavailable(fmt.Errorf("read file %d: %w", id, broken.error))
		}
		if err == nil && !strings.Contains(response.Header.Get("ETag"), hex.EncodeToString(hash.Sum(nil))) {
			return fmt.Errorf("file %d arrived with another checksum than the server has for it", id)
		}
		return err
	}
	return func(ctx context.Context) error { return c.retryTransfer(ctx, once) }
}

// retryTransfer runs an upload or a download, and retries it as [call] does. A try may take any time, but is ended once it has written
// nothing to progress for [responseTimeout].
func (c *Client) retryTransfer(ctx context.Context, try func(ctx context.Context, progress io.Writer) error) error {
	deadline := time.Now().Add(c.RetryFor)
	policy := retry.Policy{
		Backoff: requestBackoff,
		If:      func(err error) bool { return IsTemporary(err) && !time.Now().After(deadline) },
	}
	return retry.Do(ctx, policy, func() error {
		ctx, cancel := context.WithCancelCause(ctx)
		defer cancel(nil)
		stall := time.AfterFunc(responseTimeout, func() { cancel(errors.New("the transfer has stalled")) })
		defer stall.Stop()
		return try(ctx, stallTimer{stall})
	})
}

// stallTimer is a writer that starts its timer afresh with each write.
type stallTimer struct{ *time.Timer }

func (t stallTimer) Write(p []byte) (int, error) {
	t.Reset(responseTimeout)
	return len(p), nil
}

// NoteFile tells people what could not be read of an input. It tries once.
func (c *Client) NoteFile(ctx context.Context, args workflow.NoteFileArgs) (workflow.FileResult, error) {
	return try[workflow.FileResult](ctx, c, fmt.Sprintf("/files/%d/note", args.File), &args)
}
