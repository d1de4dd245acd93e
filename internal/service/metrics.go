package service

import (
	"context"
	"sync"
	"time"

	"github.com/prometheus/client_golang/prometheus"

	"github.com/batonqueue/baton/internal/notify"
	"github.com/batonqueue/baton/internal/store"
	"github.com/batonqueue/baton/internal/support/access"
	"github.com/batonqueue/baton/internal/workflow"
)

// metrics counts what this replica did. They are served without a credential, so every label comes from a fixed list.
type metrics struct {
	moves         *prometheus.HistogramVec
	expiredLeases prometheus.Counter
	failedNotices *prometheus.CounterVec
	waiting       prometheus.Gauge
}

const (
	noticeRetried = "retried"
	noticeDropped = "dropped"
)

func newMetrics() metrics {
	m := metrics{
		moves: prometheus.NewHistogramVec(prometheus.HistogramOpts{
			Name: "baton_move_duration_seconds", Help: "Time from the start of a move's transaction to its commit.",
			Buckets: []float64{0.001, 0.0025, 0.005, 0.01, 0.025, 0.1, 0.5, 2.5, 10},
		}, []string{"move"}),
		expiredLeases: prometheus.NewCounter(prometheus.CounterOpts{Name: "baton_leases_expired_total", Help: "Claims and reviews whose lease ran out."}),
		failedNotices: prometheus.NewCounterVec(prometheus.CounterOpts{
			Name: "baton_notices_failed_total", Help: "Failed attempts to deliver a notice.",
		}, []string{"channel", "outcome"}),
		waiting: prometheus.NewGauge(prometheus.GaugeOpts{Name: "baton_waiting_callers", Help: "Open waits and streams."}),
	}
	// An alert on an increase misses the first failure of a series that does not exist yet.
	for _, channel := range []access.Channel{access.ChannelTelegram, notify.ChannelWebhook} {
		m.failedNotices.WithLabelValues(string(channel), noticeRetried)
		m.failedNotices.WithLabelValues(string(channel), noticeDropped)
	}
	return m
}

// observeMove records a move under the kind of its first journal entry. Retries and heartbeats with no new note
// have none, and are left out.
func (m metrics) observeMove(move *workflow.Move, took time.Duration) {
	entries := move.Journal()
	if len(entries) == 0 {
		return
	}
	m.moves.WithLabelValues(string(entries[0].Kind)).Observe(took.Seconds())
	if entries[0].Kind == workflow.KindExpire {
		m.expiredLeases.Inc()
	}
}

func (m metrics) countFailedNotice(channel access.Channel, final bool) {
	outcome := noticeRetried
	if final {
		outcome = noticeDropped
	}
	m.failedNotices.WithLabelValues(string(channel), outcome).Inc()
}

// Collectors returns the queue's metrics.
func (s *Service) Collectors() []prometheus.Collector {
	return []prometheus.Collector{s.metrics.moves, s.metrics.expiredLeases, s.metrics.failedNotices, s.metrics.waiting, &gauges{store: s.store}}
}

// gaugeCacheTime is how long the gauges are cached, so that scrapes do not load the database.
const gaugeCacheTime = time.Second

var (
	databaseUp    = prometheus.NewDesc("baton_database_up", "Whether the database answers. The other gauges are absent when it does not.", nil, nil)
	depth         = prometheus.NewDesc("baton_queue_stages", "Active stages.", []string{"status"}, nil)
	oldest        = prometheus.NewDesc("baton_queue_oldest_age_seconds", "The longest that a stage of a running project has had this status.", []string{"status"}, nil)
	forPerson     = prometheus.NewDesc("baton_waiting_for_person", "Tasks that need a person, stalls included.", nil, nil)
	queuedNotices = prometheus.NewDesc("baton_notices_queued", "Notices that have yet to be delivered.", nil, nil)
)

// gauges reports the size of the backlog. It reads the database, and so is the same on every replica.
type gauges struct {
	store *store.Store

	mu      sync.Mutex
	readAt  time.Time
	backlog store.Backlog
	err     error
}

func (*gauges) Describe(to chan<- *prometheus.Desc) {
	for _, description := range []*prometheus.Desc{databaseUp, depth, oldest, forPerson, queuedNotices} {
		to <- description
	}
}

func (g *gauges) Collect(to chan<- prometheus.Metric) {
	g.mu.Lock()
	defer g.mu.Unlock()
	if time.Since(g.readAt) > gaugeCacheTime {
		g.backlog, g.err = store.ReadResult(context.Background(), g.store, (*store.Tx).Backlog)
		g.readAt = time.Now()
	}
	gauge := func(description *prometheus.Desc, value float64, labels ...string) {
		to <- prometheus.MustNewConstMetric(description, prometheus.GaugeValue, value, labels...)
	}
	if g.err != nil {
		gauge(databaseUp, 0)
		return
	}
	gauge(databaseUp, 1)
	gauge(forPerson, float64(g.backlog.WaitingForPerson))
	gauge(queuedNotices, float64(g.backlog.Notices))
	for _, status := range []workflow.StageStatus{workflow.Ready, workflow.Rework, workflow.InProgress, workflow.Review, workflow.Blocked} {
		gauge(depth, float64(g.backlog.Stages[status]), string(status))
		gauge(oldest, g.backlog.OldestSeconds[status], string(status))
	}
}
