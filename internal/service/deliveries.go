package service

import (
	"context"
	"errors"
	"time"

	"github.com/batonqueue/baton/internal/notify"
	"github.com/batonqueue/baton/internal/store"
	"github.com/batonqueue/baton/internal/support/access"
	"github.com/batonqueue/baton/internal/support/refusal"
	"github.com/batonqueue/baton/internal/workflow"
)

// Delivery is a queued notice for one destination.
type Delivery = store.Delivery

var errDropped = errors.New("the notice is no longer wanted")

// Envelope words a queued delivery from the task's present state. It returns nil when the notice is no longer wanted:
// the stage has moved on, the task or the destination is gone, or the destination may not hear of the project.
// When only the secret is missing, it returns the envelope together with the error.
func (s *Service) Envelope(ctx context.Context, delivery Delivery) (*notify.Envelope, error) {
	envelope := &notify.Envelope{Rewrites: delivery.Rewrites}
	var secret notify.Sealed
	err := s.store.Read(ctx, func(tx *store.Tx) error {
		config, err := tx.NoticeConfig()
		if err != nil {
			return err
		}
		var exists bool
		envelope.To, exists = config.Find(func(d notify.Destination) bool { return d.ID == delivery.Destination })
		if !exists {
			return errDropped
		}
		secret = config.SecretOf(envelope.To)
		switch {
		case delivery.Digest != nil && !envelope.To.HearsOfAll(delivery.Projects):
			return errDropped
		case delivery.Digest != nil:
			envelope.Message = notify.DigestMessage(delivery.Digest, s.PublicURL)
		case delivery.Rewrites != "":
			envelope.Message, err = messageWithOutcome(tx, delivery.Rewrites)
		default:
			envelope.Message, err = s.messageIfCurrent(tx, delivery.Notice)
		}
		if task := envelope.Message.Task; task != nil && !envelope.To.HearsOf(task.Project) {
			return errDropped
		}
		return err
	})
	if errors.Is(err, errDropped) || refusal.ReasonOf(err) == refusal.NotFound {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	envelope.Secret, err = s.openSecret(secret)
	return envelope, err
}

// openSecret decrypts what a destination is reached with. Only a chat can lack that.
func (s *Service) openSecret(secret notify.Sealed) (string, error) {
	if secret == nil {
		return "", errors.New("the bot has no token")
	}
	return s.Secrets.Open(secret)
}

// messageIfCurrent words a notice, or returns [errDropped] if it is no longer true.
func (s *Service) messageIfCurrent(tx *store.Tx, notice workflow.Notice) (message notify.Message, err error) {
	loaded, err := tx.Task(taskOf(notice))
	if err != nil {
		return message, err
	}
	var stall workflow.Wait
	if notice.Event == workflow.EventStale {
		if stall, err = tx.WaitOf(notice.TaskID); err != nil {
			return message, err
		}
	}
	if !loaded.Task.NoticeIsCurrent(notice, stall) {
		return message, errDropped
	}
	// The message about a repair names its files.
	stage := loaded.Task.Current()
	if notice.Decidable() && stage.Kind == workflow.LandStage {
		if stage.Diffs, err = tx.Diffs(stage.ID); err != nil {
			return message, err
		}
	}
	return notify.NewMessage(loaded.Task, notice, s.PublicURL), nil
}

// messageWithOutcome returns a message that was sent earlier, with how its wait ended.
func messageWithOutcome(tx *store.Tx, ref string) (notify.Message, error) {
	sent, err := tx.SentMessage(ref)
	if err != nil {
		return sent.Message, err
	}
	entry, err := tx.EndOfWait(sent.Message.Notice)
	sent.Message.Outcome = new(notify.OutcomeOf(entry))
	return sent.Message, err
}

func taskOf(notice workflow.Notice) store.Target {
	return store.Target{Task: workflow.TaskRefOfID(notice.TaskID)}
}

// Delivered records a success. A message with a ref is rewritten when its stage is decided, even if that was while it was on its way.
func (s *Service) Delivered(ctx context.Context, envelope notify.Envelope, ref string) error {
	return s.store.Write(ctx, func(tx *store.Tx) error {
		notice := envelope.Message.Notice
		if ref != "" && envelope.Rewrites == "" && notice.Decidable() {
			loaded, err := tx.LockTask(taskOf(notice))
			if err != nil {
				return err
			}
			tx.InsertSentMessage(ref, envelope.To.ID, store.SentMessage{Message: envelope.Message})
			if loaded.Task.Notice() != notice {
				tx.QueueRewrites(notice)
			}
		}
		tx.MarkHealthy(envelope.To.ID)
		return nil
	})
}

// DeliveryFailure describes a delivery that failed.
type DeliveryFailure struct {
	Cause string
	// Final is true when the notice is not tried again.
	Final bool
	// Pause holds back every delivery to the destination.
	Pause time.Duration
}

// Undelivered records a failure for the settings page, and a final one in the task's journal too.
func (s *Service) Undelivered(ctx context.Context, envelope notify.Envelope, failure DeliveryFailure) error {
	if envelope.Message.Notice.Event != workflow.EventTest {
		s.metrics.countFailedNotice(envelope.To.Channel, failure.Final)
	}
	return s.write(ctx, func(tx *moveTx) error {
		notice := envelope.Message.Notice
		if failure.Final && notice.TaskID != 0 {
			_, err := tx.apply(access.System(), taskOf(notice), func(m *workflow.Move) error {
				m.NoteUndelivered(notice, envelope.To.Name(), failure.Cause)
				return nil
			})
			if err != nil {
				return err
			}
		}
		gaveUp := &failure.Final
		if notice.Event == workflow.EventTest {
			// A test says nothing of what has become of the last notice.
			gaveUp = nil
		}
		tx.MarkFailing(envelope.To.ID, failure.Cause, gaveUp, failure.Pause)
		return nil
	})
}

// MoveDestination runs [notify.Config.Moved].
func (s *Service) MoveDestination(ctx context.Context, destination notify.Destination, address string) error {
	return s.store.Write(ctx, func(tx *store.Tx) error {
		_, err := tx.EditNoticeConfig(func(old notify.Config) (notify.Config, error) {
			return old.Moved(destination, address), nil
		})
		return err
	})
}
