package service

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"io"

	"github.com/batonqueue/baton/internal/store"
	"github.com/batonqueue/baton/internal/support/access"
	"github.com/batonqueue/baton/internal/support/refusal"
	"github.com/batonqueue/baton/internal/workflow"
)

// FileChunkBytes is how much of a file is in memory at a time. Each chunk has a transaction of its own, so a slow caller holds
// neither a connection nor a lock.
const FileChunkBytes = 256 << 10

// PutFile stores content as a file of a task. The rules are asked twice: before the first byte is read, so that a refusal comes early,
// and under the task's lock after the last, which is the answer that counts. Until then nobody sees the file.
func (s *Service) PutFile(ctx context.Context, actor access.Actor, args *workflow.PutFileArgs, content io.Reader) (result workflow.FileResult, err error) {
	if actor, err = access.Admit(actor, args); err != nil {
		return result, err
	}
	release, err := s.ReserveMemory(ctx, actor, forFiles, FileChunkBytes)
	if err != nil {
		return result, err
	}
	defer release()
	upload, err := s.startUpload(ctx, actor, args)
	if err != nil {
		return result, err
	}
	if err := s.storeChunks(ctx, upload, content); err != nil {
		s.abandonUploads(ctx, *upload)
		return result, err
	}
	stored, replaced, err := s.finishUpload(ctx, actor, args, upload)
	if err != nil || stored.Content != upload.Content {
		s.abandonUploads(ctx, *upload)
	} else if replaced {
		s.deleteUnusedContents(ctx)
	}
	return workflow.FileResult{File: stored}, err
}

// abandonUploads deletes the chunks of those uploads that have not become files. If that fails, a sweep deletes them a day later.
func (s *Service) abandonUploads(ctx context.Context, uploads ...workflow.File) {
	_ = s.store.Write(context.WithoutCancel(ctx), func(tx *store.Tx) error {
		for _, upload := range uploads {
			tx.AbandonContent(upload.Content)
		}
		return nil
	})
}

// startUpload returns the file that args describes, with a content that has no chunks yet.
func (s *Service) startUpload(ctx context.Context, actor access.Actor, args *workflow.PutFileArgs) (file *workflow.File, err error) {
	err = s.store.Write(ctx, func(tx *store.Tx) error {
		loaded, err := visible(actor, store.Target{Task: args.Task}, tx.Task)
		if err != nil {
			return err
		}
		if file, err = loaded.Move(actor).NewFile(args); err != nil {
			return err
		}
		others, err := tx.FilesAround(file)
		if err != nil {
			return err
		}
		if err := others.CheckRoom(file); err != nil {
			return err
		}
		file.Content, err = tx.StartContent()
		return err
	})
	return file, err
}

// storeChunks stores content to its end, and sets the file's size and checksum.
func (s *Service) storeChunks(ctx context.Context, file *workflow.File, content io.Reader) error {
	hash := sha256.New()
	buffer := make([]byte, FileChunkBytes)
	file.Bytes = 0
	for {
		chunk, last, err := readChunk(content, buffer)
		if err != nil {
			return refusal.New(refusal.Invalid, "%s did not arrive whole, and is not stored", file.Path)
		}
		if err := s.storeChunk(ctx, file, chunk); err != nil {
			return err
		}
		hash.Write(chunk)
		file.Bytes += int64(len(chunk))
		if last {
			file.SHA256 = hex.EncodeToString(hash.Sum(nil))
			return nil
		}
	}
}

// readChunk fills buffer as far as content reaches. io.ReadFull would give the same error for a short last chunk as for a body that broke off.
func readChunk(content io.Reader, buffer []byte) (chunk []byte, last bool, err error) {
	filled := 0
	for filled < len(buffer) {
		n, err := content.Read(buffer[filled:])
		filled += n
		if errors.Is(err, io.EOF) {
			return buffer[:filled], true, nil
		}
		if err != nil {
			return nil, false, err
		}
	}
	return buffer, false, nil
}

// storeChunk stores a chunk after the bytes that the file has so far.
func (s *Service) storeChunk(ctx context.Context, file *workflow.File, chunk []byte) error {
	if len(chunk) == 0 {
		return nil
	}
	if err := workflow.CheckFile(file.Path, file.Bytes+int64(len(chunk))); err != nil {
		return err
	}
	return s.store.Write(ctx, func(tx *store.Tx) error {
		tx.InsertChunk(file.Content, file.Bytes, chunk)
		return nil
	})
}

// finishUpload runs [workflow.Move.AddFile], and for an input on the rest of the task's plan too.
// For the repeat of an upload it returns the file that the first one stored.
func (s *Service) finishUpload(ctx context.Context, actor access.Actor, args *workflow.PutFileArgs, upload *workflow.File) (stored workflow.File, replaced bool, err error) {
	err = s.write(ctx, func(tx *moveTx) error {
		put := func(target store.Target) (*workflow.Task, workflow.File, error) {
			loaded, err := tx.lock(actor, target)
			if err != nil {
				return nil, workflow.File{}, err
			}
			file, replacedOne, err := tx.addFile(loaded.Move(actor), args, upload)
			replaced = replaced || replacedOne
			return loaded.Task, file, err
		}
		var task *workflow.Task
		task, stored, err = put(store.Target{Task: workflow.TaskRefOfID(upload.TaskID)})
		if err != nil || stored.Kind != workflow.InputFile {
			return err
		}
		return tx.inRestOfPlan(task, func(target store.Target) error {
			_, _, err := put(target)
			return err
		})
	})
	return stored, replaced, err
}

// addFile gives the move's task the uploaded file, and returns the one that it has then.
func (tx *moveTx) addFile(m *workflow.Move, args *workflow.PutFileArgs, upload *workflow.File) (stored workflow.File, replaced bool, err error) {
	file, err := m.NewFile(args)
	if err != nil {
		return stored, false, err
	}
	file.Content = upload.Content
	file.Bytes = upload.Bytes
	file.SHA256 = upload.SHA256
	others, err := tx.FilesAround(file)
	if err != nil {
		return stored, false, err
	}
	added, err := m.AddFile(file, others)
	if err != nil {
		return stored, false, err
	}
	if !added {
		return *others.InTheWay, false, nil
	}
	if others.InTheWay != nil {
		tx.DeleteFile(others.InTheWay.ID)
	}
	if err := tx.InsertFile(file); err != nil {
		return stored, false, err
	}
	return *file, others.InTheWay != nil, tx.save(m)
}

// OpenFile returns a reader of a file's bytes, which the caller has to close. It reads only while ctx lasts.
func (s *Service) OpenFile(ctx context.Context, actor access.Actor, args *workflow.GetFileArgs) (*FileReader, error) {
	file, err := store.Admitted(ctx, s.store, actor, args, func(tx *store.Tx, actor access.Actor) (workflow.File, error) {
		file, _, err := visibleFile(tx, actor, args.File, tx.Task)
		return file, err
	})
	if err != nil {
		return nil, err
	}
	release, err := s.ReserveMemory(ctx, actor, forFiles, FileChunkBytes)
	if err != nil {
		return nil, err
	}
	chunks := &chunkReader{load: func(offset int64) (start int64, data []byte, err error) {
		err = s.store.Read(ctx, func(tx *store.Tx) (err error) {
			start, data, err = tx.ChunkAt(file, offset)
			return err
		})
		return start, data, err
	}}
	return &FileReader{File: file, SectionReader: io.NewSectionReader(chunks, 0, file.Bytes), Close: release}, nil
}

// FileReader reads a file from the database, one chunk at a time. A read fails if the file has been deleted meanwhile.
// It is for one goroutine.
type FileReader struct {
	File workflow.File
	*io.SectionReader
	// Close gives back the reader's share of memory.
	Close func()
}

// chunkReader is an [io.ReaderAt] that keeps the chunk that it loaded last.
type chunkReader struct {
	load  func(offset int64) (start int64, data []byte, err error)
	start int64
	data  []byte
}

func (c *chunkReader) ReadAt(p []byte, offset int64) (n int, err error) {
	holds := func(at int64) bool { return at >= c.start && at < c.start+int64(len(c.data)) }
	for n < len(p) {
		at := offset + int64(n)
		if !holds(at) {
			if c.start, c.data, err = c.load(at); err != nil {
				return n, err
			}
		}
		if !holds(at) {
			return n, io.ErrUnexpectedEOF
		}
		n += copy(p[n:], c.data[at-c.start:])
	}
	return n, nil
}
