package git

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strconv"
	"strings"
)

func (g Client) readBlob(id string) (string, error) { return g.output("cat-file", "blob", id) }

// blobReader asks one running git cat-file for blobs.
type blobReader struct {
	questions *os.File
	output    *io.PipeReader
	answers   *bufio.Reader
	ended     chan struct{}
}

func (g Client) openBlobs() (*blobReader, error) {
	// With a pipe that is no file, the command would not be seen to end until its input had.
	input, questions, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	output, printed := io.Pipe()
	b := &blobReader{questions: questions, output: output, answers: bufio.NewReader(output), ended: make(chan struct{})}
	go func() {
		defer close(b.ended)
		defer input.Close()
		_, err := g.stream(context.Background(), input, printed, "cat-file", "--batch-command")
		printed.CloseWithError(err)
	}()
	return b, nil
}

func (b *blobReader) close() {
	b.questions.Close()
	b.output.Close()
	<-b.ended
}

// ask sends a command about a blob, and returns the size that heads the answer.
func (b *blobReader) ask(command, id string) (int64, error) {
	_, writeErr := fmt.Fprintln(b.questions, command, id)
	// If git has ended, the answer's error says why.
	header, err := b.answers.ReadString('\n')
	if err != nil {
		return 0, errors.Join(err, writeErr)
	}
	fields := strings.Fields(header)
	if len(fields) != 3 {
		return 0, &Error{Command: "cat-file", Stderr: strings.TrimSpace(header), ending: "cannot read a file"}
	}
	return strconv.ParseInt(fields[2], 10, 64)
}

// Size returns the length of a blob.
func (b *blobReader) Size(id string) (int64, error) { return b.ask("info", id) }

// Read returns the content of a blob.
func (b *blobReader) Read(id string) ([]byte, error) {
	size, err := b.ask("contents", id)
	if err != nil {
		return nil, err
	}
	// A line end follows the content.
	content := make([]byte, size+1)
	_, err = io.ReadFull(b.answers, content)
	return content[:size], err
}
