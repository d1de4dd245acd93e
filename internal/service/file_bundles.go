package service

import (
	"archive/tar"
	"context"
	"errors"
	"io"
	"strings"

	"github.com/batonqueue/baton/internal/store"
	"github.com/batonqueue/baton/internal/support/access"
	"github.com/batonqueue/baton/internal/support/refusal"
	"github.com/batonqueue/baton/internal/workflow"
)

// PutBundle runs [workflow.Move.PutBundle] with the files in a tar archive. They become inputs all at once or not at all.
func (s *Service) PutBundle(ctx context.Context, actor access.Actor, args *workflow.PutBundleArgs, archive io.Reader) (result workflow.BundlesResult, err error) {
	if actor, err = access.Admit(actor, args); err != nil {
		return result, err
	}
	target := store.Target{Task: args.Task}
	// This lets a refusal come before the first byte is read.
	err = s.store.Read(ctx, func(tx *store.Tx) error {
		loaded, err := visible(actor, target, tx.Task)
		if err != nil {
			return err
		}
		return loaded.Move(actor).MayPutBundle(args.Bundle)
	})
	if err != nil {
		return result, err
	}
	release, err := s.ReserveMemory(ctx, actor, forFiles, FileChunkBytes)
	if err != nil {
		return result, err
	}
	defer release()

	arrived, err := s.storeArchive(ctx, tar.NewReader(archive))
	defer s.abandonUploads(ctx, arrived...)
	if err != nil {
		return result, err
	}
	return s.changeBundles(ctx, actor, target, func(tx *moveTx, m *workflow.Move) error {
		had, err := tx.Files(m.Task, 0, workflow.MaxTaskFiles)
		if err != nil {
			return err
		}
		added, err := m.PutBundle(args.Bundle, arrived, had)
		if err != nil {
			return err
		}
		for _, file := range added {
			if err := tx.InsertFile(&file); err != nil {
				return err
			}
		}
		return nil
	})
}

// storeArchive stores the content of each file in the archive, up to the limits of one task.
// It returns the files that it has begun, also after an error.
func (s *Service) storeArchive(ctx context.Context, archive *tar.Reader) (files []workflow.File, err error) {
	var totals workflow.OtherFiles
	for {
		header, err := archive.Next()
		if errors.Is(err, io.EOF) {
			return files, nil
		}
		if err != nil {
			return files, refusal.New(refusal.Invalid, "the bundle did not arrive as a whole tar archive, and is not stored")
		}
		file, err := fileInArchive(header)
		if err != nil {
			return files, err
		}
		if err := totals.Add(&file); err != nil {
			return files, err
		}
		file.Content, err = store.WriteResult(ctx, s.store, (*store.Tx).StartContent)
		if err != nil {
			return files, err
		}
		err = s.storeChunks(ctx, &file, archive)
		files = append(files, file)
		if err != nil {
			return files, err
		}
	}
}

// fileInArchive returns the file that a header announces. It refuses a sparse one, whose holes would be stored without having been sent.
func fileInArchive(header *tar.Header) (workflow.File, error) {
	// The name may share its memory with an extended header of up to 1 MiB.
	file := workflow.File{Path: strings.Clone(header.Name), Bytes: header.Size, Executable: header.Mode&0o100 != 0}
	if err := workflow.CheckFile(file.Path, file.Bytes); err != nil {
		return file, err
	}
	isPlain := header.Typeflag == tar.TypeReg
	for record := range header.PAXRecords {
		isPlain = isPlain && !strings.HasPrefix(record, "GNU.sparse.")
	}
	if !isPlain {
		return file, refusal.New(refusal.Invalid, "%q is not a plain file, so the bundle is not stored", file.Path)
	}
	return file, nil
}

// DeleteBundle runs [workflow.Move.DeleteBundle].
func (s *Service) DeleteBundle(ctx context.Context, actor access.Actor, args *workflow.DeleteBundleArgs) (result workflow.BundlesResult, err error) {
	if actor, err = access.Admit(actor, args); err != nil {
		return result, err
	}
	return s.changeBundles(ctx, actor, store.Target{Task: args.Task}, func(_ *moveTx, m *workflow.Move) error {
		return m.DeleteBundle(args.Bundle)
	})
}

// changeBundles locks a task, lets change move it, and saves the bundles that it has left.
func (s *Service) changeBundles(
	ctx context.Context, actor access.Actor, target store.Target, change func(*moveTx, *workflow.Move) error,
) (result workflow.BundlesResult, err error) {
	err = s.write(ctx, func(tx *moveTx) error {
		loaded, err := tx.lock(actor, target)
		if err != nil {
			return err
		}
		move := loaded.Move(actor)
		if err := change(tx, move); err != nil {
			return err
		}
		tx.SaveBundles(move.Task)
		result.WorkdirBundles = move.Task.WorkdirBundles
		return tx.save(move)
	})
	return result, err
}
