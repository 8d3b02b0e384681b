package web

import (
	"cmp"
	"context"
	"errors"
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

// failureKey finds, in a request's context, where to leave the server's own failure for the log.
type failureKey struct{}

// failed returns the status for an error. One that is not the visitor's doing goes in the log.
func failed(r *http.Request, err error) (status int) {
	status = statusOf(err)
	if failure, ok := r.Context().Value(failureKey{}).(*error); ok && status >= http.StatusInternalServerError {
		*failure = err
	}
	return status
}

// observe counts and logs each request.
func (s *server) observe(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		var failure error
		r = r.WithContext(context.WithValue(r.Context(), failureKey{}, &failure))
		m := httpsnoop.CaptureMetrics(next, w, r)
		route := cmp.Or(r.Pattern, "none")
		if !isSocket(route) {
			s.metrics.requestTimes.WithLabelValues(route).Observe(m.Duration.Seconds())
		} else if m.Code == http.StatusOK {
			m.Code = http.StatusSwitchingProtocols // which was written straight to the connection
		}
		s.metrics.requests.WithLabelValues(route, strconv.Itoa(m.Code)).Inc()
		level, attrs := slog.LevelInfo, []any{"route", route, "status", m.Code, "ms", m.Duration.Milliseconds()}
		if failure != nil {
			level, attrs = slog.LevelWarn, append(attrs, "error", failure.Error())
		}
		s.Log.Log(r.Context(), level, "request", attrs...)
	})
}

// health says whether the server can do its work. A full one can.
func (s *server) health(w http.ResponseWriter, r *http.Request) {
	ctx, cancel := context.WithTimeout(r.Context(), 5*time.Second)
	defer cancel()
	w.Header().Set("Cache-Control", "no-store")
	if err := errors.Join(s.store.Ping(ctx), s.Backend.Ping(ctx)); err != nil {
		failed(r, err)
		http.Error(w, err.Error(), http.StatusServiceUnavailable)
		return
	}
	fmt.Fprintln(w, "ok")
}
