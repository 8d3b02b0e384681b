package web

import (
	"cmp"
	"context"
	"fmt"
	"log/slog"
	"net/http"
	"regexp"
	"strconv"
	"time"

	"github.com/felixge/httpsnoop"
	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promauto"
	"github.com/prometheus/client_golang/prometheus/promhttp"

	"github.com/acklab/acklab/web/internal/problem"
)

// metrics are what /metrics tells. Like the log they name a route, and never an address, which may hold a secret.
type metrics struct {
	handler      http.Handler
	requests     *prometheus.CounterVec
	requestTimes *prometheus.HistogramVec
	frameTimes   prometheus.Histogram
	sockets      *prometheus.GaugeVec
	votes        prometheus.Counter
}

func (s *server) newMetrics() metrics {
	liveHeap := collectors.GoRuntimeMetricsRule{Matcher: regexp.MustCompile(`^/gc/heap/live:bytes$`)}
	registry := prometheus.NewRegistry()
	registry.MustRegister(collectors.NewGoCollector(collectors.WithGoCollectorRuntimeMetrics(liveHeap)), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}))
	with := promauto.With(registry)
	gauge := func(name, help string, read func() int) {
		with.NewGaugeFunc(prometheus.GaugeOpts{Name: name, Help: help}, func() float64 { return float64(read()) })
	}
	gauge("acklab_visitors", "Visitors who have a place.", s.gate.Visitors)
	gauge("acklab_max_visitors", "Places for visitors.", func() int { return s.MaxVisitors })
	gauge("acklab_sandboxes", "Live sandboxes, resting or not.", func() int { return len(s.sandboxes.Entries()) })
	return metrics{
		handler:      promhttp.HandlerFor(registry, promhttp.HandlerOpts{}),
		requests:     with.NewCounterVec(prometheus.CounterOpts{Name: "acklab_requests_total", Help: "Requests that have ended."}, []string{"route", "status"}),
		requestTimes: with.NewHistogramVec(prometheus.HistogramOpts{Name: "acklab_request_seconds", Help: "Time taken by requests other than sockets."}, []string{"route"}),
		frameTimes:   with.NewHistogram(prometheus.HistogramOpts{Name: "acklab_frame_seconds", Help: "Time taken to answer a stage's request.", Buckets: prometheus.ExponentialBuckets(0.001, 2, 12)}),
		sockets:      with.NewGaugeVec(prometheus.GaugeOpts{Name: "acklab_sockets", Help: "Open WebSockets."}, []string{"route"}),
		votes:        with.NewCounter(prometheus.CounterOpts{Name: "acklab_votes_total", Help: "Votes that were kept."}),
	}
}

func (m *metrics) serve(w http.ResponseWriter, r *http.Request) error {
	m.handler.ServeHTTP(w, r)
	return nil
}

// observe counts and logs each request.
func (m *metrics) observe(next http.Handler, log *slog.Logger) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		got := httpsnoop.CaptureMetrics(next, w, r)
		route := cmp.Or(r.Pattern, "none")
		if !isSocket(route) {
			m.requestTimes.WithLabelValues(route).Observe(got.Duration.Seconds())
		} else if got.Code == http.StatusOK {
			got.Code = http.StatusSwitchingProtocols // which was written straight to the connection
		}
		m.requests.WithLabelValues(route, strconv.Itoa(got.Code)).Inc()
		log.Info("request", "route", route, "status", got.Code, "ms", got.Duration.Milliseconds())
	})
}

// health says whether the server can do its work. A full one can.
func (s *server) health(w http.ResponseWriter, r *http.Request) error {
	ctx, cancel := context.WithTimeout(r.Context(), 5*time.Second)
	defer cancel()
	w.Header().Set("Cache-Control", "no-store")
	if err := cmp.Or(s.store.Check(ctx), problem.FromEngine(s.Backend.Ping(ctx))); err != nil {
		http.Error(w, problem.Report(ctx, err).Message, http.StatusServiceUnavailable)
	} else {
		fmt.Fprintln(w, "ok")
	}
	return nil
}
