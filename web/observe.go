package web

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"regexp"
	"strconv"
	"time"

	"github.com/felixge/httpsnoop"
	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promauto"
	"github.com/prometheus/client_golang/prometheus/promhttp"

	"github.com/acklab/acklab/web/internal/player"
	"github.com/acklab/acklab/web/internal/problem"
)

// metrics are what /metrics tells. Like the log they name a route, and never an address, which may hold a secret.
type metrics struct {
	serve        http.HandlerFunc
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
	gauge("acklab_sandboxes", "Live sandboxes, resting or not.", func() int { return len(s.lab.Entries()) })
	return metrics{
		serve:        promhttp.HandlerFor(registry, promhttp.HandlerOpts{}).ServeHTTP,
		requests:     with.NewCounterVec(prometheus.CounterOpts{Name: "acklab_requests_total", Help: "Requests that have ended."}, []string{"route", "status"}),
		requestTimes: with.NewHistogramVec(prometheus.HistogramOpts{Name: "acklab_request_seconds", Help: "Time taken by requests other than sockets."}, []string{"route"}),
		frameTimes:   with.NewHistogram(prometheus.HistogramOpts{Name: "acklab_frame_seconds", Help: "Time taken to answer a stage's request.", Buckets: prometheus.ExponentialBuckets(0.001, 2, 12)}),
		sockets:      with.NewGaugeVec(prometheus.GaugeOpts{Name: "acklab_sockets", Help: "Open WebSockets."}, []string{"route"}),
		votes:        with.NewCounter(prometheus.CounterOpts{Name: "acklab_votes_total", Help: "Votes that were kept."}),
	}
}

// observe counts and logs each request.
func (s *server) observe(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		m := httpsnoop.CaptureMetrics(next, w, r)
		route := cmp.Or(r.Pattern, "none")
		if !isSocket(route) {
			s.metrics.requestTimes.WithLabelValues(route).Observe(m.Duration.Seconds())
		} else if m.Code == http.StatusOK {
			m.Code = http.StatusSwitchingProtocols // which was written straight to the connection
		}
		s.metrics.requests.WithLabelValues(route, strconv.Itoa(m.Code)).Inc()
		s.Log.Info("request", "route", route, "status", m.Code, "ms", m.Duration.Milliseconds())
	})
}

// health says whether the server can do its work. A full one can.
func (s *server) health(w http.ResponseWriter, r *http.Request) {
	ctx, cancel := context.WithTimeout(r.Context(), 5*time.Second)
	defer cancel()
	w.Header().Set("Cache-Control", "no-store")
	if err := cmp.Or(s.store.Check(ctx), player.Problem(s.Backend.Ping(ctx))); err != nil {
		http.Error(w, problem.Report(ctx, err).Message, http.StatusServiceUnavailable)
		return
	}
	fmt.Fprintln(w, "ok")
}
