package service

import (
	"context"
	"errors"
	"time"

	"github.com/batonqueue/baton/internal/notify"
	"github.com/batonqueue/baton/internal/store"
	"github.com/batonqueue/baton/internal/workflow"
)

// Delivery is a queued notice for one destination.
type Delivery = store.Delivery

var errDropped = errors.New("the notice is no longer wanted")

// Envelope words a delivery as things are now. It returns nil when the stage has moved on, or the task or the destination is gone.
// A letter comes with an error when only its secret is missing.
func (s *Service) Envelope(ctx context.Context, delivery Delivery) (*notify.Envelope, error) {
	letter := &notify.Envelope{Rewrites: delivery.Rewrites}
	var secret notify.Sealed
	err := s.store.Read(ctx, func(tx *store.Tx) error {
		setup, err := tx.NoticeConfig()
		if err != nil {
			return err
		}
		var found bool
		if letter.To, found = setup.Find(func(d notify.Destination) bool { return d.ID == delivery.Destination }); !found {
			return errDropped
		}
		secret = setup.SecretOf(letter.To)
		if delivery.Rewrites != "" {
			letter.Message, err = closedMessage(tx, delivery.Rewrites)
		} else {
			letter.Message, err = s.standingMessage(tx, delivery.Notice)
		}
		return err
	})
	if errors.Is(err, errDropped) || workflow.ReasonOf(err) == workflow.NotFound {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	if secret == nil {
		return letter, errors.New("the bot has no token")
	}
	letter.Secret, err = s.Secrets.Open(secret)
	return letter, err
}

func (s *Service) standingMessage(tx *store.Tx, notice workflow.Notice) (message notify.Message, err error) {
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
	return notify.NewMessage(loaded.Task, notice, s.PublicURL), nil
}

func closedMessage(tx *store.Tx, ref string) (notify.Message, error) {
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
func (s *Service) Delivered(ctx context.Context, letter notify.Envelope, ref string) error {
	return s.store.Write(ctx, func(tx *store.Tx) error {
		if notice := letter.Message.Notice; ref != "" && letter.Rewrites == "" && notice.Decidable() {
			loaded, err := tx.LockTask(taskOf(notice))
			if err != nil {
				return err
			}
			tx.InsertSentMessage(ref, letter.To.ID, store.SentMessage{Message: letter.Message})
			if loaded.Task.Notice() != notice {
				tx.QueueRewrites(notice)
			}
		}
		tx.MarkHealthy(letter.To.ID)
		return nil
	})
}

// DeliveryFailure is a delivery's failure.
type DeliveryFailure struct {
	Cause string
	// Final is true when the notice is not tried again.
	Final bool
	// Pause holds back every delivery to the destination.
	Pause time.Duration
}

// Undelivered records a failure for the settings page, and a final one in the task's journal too.
func (s *Service) Undelivered(ctx context.Context, letter notify.Envelope, setback DeliveryFailure) error {
	s.meters.noticeFailed(letter.To.Channel, setback.Final)
	return s.write(ctx, func(u *unit) error {
		if notice := letter.Message.Notice; setback.Final && notice.TaskID != 0 {
			_, err := u.apply(workflow.System(), taskOf(notice), func(m *workflow.Move) error {
				m.NoteUndelivered(notice, letter.To.Name(), setback.Cause)
				return nil
			})
			if err != nil {
				return err
			}
		}
		u.MarkFailing(letter.To.ID, setback.Cause, setback.Final, setback.Pause)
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
