package web_test

import (
	"fmt"
	"io"
	"log/slog"
	"net"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/gorilla/websocket"

	"github.com/acklab/acklab/web"
)

func TestBehindATLSProxy(t *testing.T) {
	for _, keepsHost := range []bool{true, false} {
		proxy := httptest.NewUnstartedServer(nil)
		public := "https://" + proxy.Listener.Addr().String()
		c := serveCourse(t, web.Config{PublicURL: public + "/"})
		inner, _ := url.Parse(c.base)
		proxy.Config.Handler = &httputil.ReverseProxy{Rewrite: func(r *httputil.ProxyRequest) {
			if r.SetURL(inner); keepsHost {
				r.Out.Host = r.In.Host
			}
		}}
		proxy.StartTLS()
		defer proxy.Close()
		v := newVisitor(t, c.base)
		v.base, v.http.Transport = public, proxy.Client().Transport
		v.get(c.link)
		const asForm = "application/x-www-form-urlencoded"
		page := v.send("POST", "/classes", "name=A", "Content-Type", asForm, "Origin", public)
		if address := "open" + strings.TrimPrefix(public, "https://") + "/join"; !strings.Contains(strings.ReplaceAll(page.text(), " ", ""), address) {
			t.Errorf("the class's page does not say to %s: %s", address, page.text())
		}
		if cookie := page.header.Get("Set-Cookie"); !strings.Contains(cookie, "; HttpOnly; Secure; SameSite=Lax") {
			t.Errorf("the cookie is %s", cookie)
		}
		if policy := page.header.Get("Content-Security-Policy"); !strings.HasPrefix(policy, "default-src 'none'") || strings.Contains(policy, "unsafe") {
			t.Errorf("the policy is %s", policy)
		}
		v.expect(v.send("POST", "/api/sandboxes", "{}"), http.StatusCreated, `"page_url":"`+public+"/sandboxes/")
		v.expect(v.send("POST", "/classes", "name=B", "Content-Type", asForm, "Origin", "https://other.test"), http.StatusForbidden, "cross-origin")

		dialer := websocket.Dialer{TLSClientConfig: proxy.Client().Transport.(*http.Transport).TLSClientConfig, Jar: v.http.Jar}
		for origin, admitted := range map[string]bool{public: true, "https://other.test": false, "http" + strings.TrimPrefix(public, "https"): false} {
			conn, response, err := dialer.Dial("wss"+strings.TrimPrefix(public, "https")+page.path+"/present/socket", http.Header{"Origin": {origin}})
			if response.Body.Close(); err == nil {
				conn.Close()
			}
			if (err == nil) != admitted {
				t.Errorf("a socket from %s got %v", origin, err)
			}
		}
	}
}

func TestThePublicNameIsAnsweredTo(t *testing.T) {
	base := serve(t, web.Config{PublicURL: "https://Lab.Example.test:443"})
	for host, want := range map[string]int{"lab.example.test": http.StatusOK, "example.test": http.StatusForbidden} {
		if got, _ := fetch(t, "GET", base+"/healthz", "", "Host", host); got != want {
			t.Errorf("%s: want %d, got %d", host, want, got)
		}
	}
}

func TestAFullServerSaysSoAndThoseInsideGoOn(t *testing.T) {
	c := serveCourse(t, web.Config{MaxVisitors: 2})
	var inside []*client
	for range 2 {
		inside = append(inside, newVisitor(t, c.base).connect("/scenarios/killed-worker"))
	}
	late := newVisitor(t, c.base)
	late.expect(late.get("/course"), http.StatusServiceUnavailable, "This server is full")
	late.expect(late.send("POST", "/api/sandboxes", "{}"), http.StatusServiceUnavailable, `{"error":"this server is full`)
	if _, status := late.dial("/scenarios/killed-worker"); status != http.StatusServiceUnavailable {
		t.Errorf("a socket got %d", status)
	}
	late.expect(late.get("/healthz"), http.StatusOK, "ok")
	late.expect(late.get(c.link), http.StatusOK, "Your classes")
	for _, own := range inside {
		if u := own.send(`{"op":"step"}`); u.Error != "" || u.Place.Frame == 0 {
			t.Errorf("one inside got %+v", u)
		}
	}
}

func TestLogsAndMetricsTellWhatHappenedAndNoSecret(t *testing.T) {
	log, err := os.Create(filepath.Join(t.TempDir(), "log"))
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { log.Close() })
	c := newClass(t, web.Config{Log: slog.New(slog.NewJSONHandler(log, nil))})
	c.present(atQuestion)
	student := c.join("Private Name")
	follower := student.connect(c.path + "/room")
	follower.vote(follower.ballot(), 1)
	recovery := find(t, `value="[^"]+(/recover/\w+)"`, student.get("/progress").body)
	sandbox := student.get("/playground").path
	for _, path := range []string{"/join/" + c.code, recovery, sandbox, c.link + "/mistyped"} {
		student.get(path)
	}
	metrics := student.get("/metrics").body
	logged, _ := os.ReadFile(log.Name())
	for _, secret := range []string{c.link, c.code, recovery, sandbox, "Private"} {
		if strings.Contains(metrics+string(logged), filepath.Base(secret)) {
			t.Errorf("%s is told", secret)
		}
	}
	for _, want := range []string{
		`"level":"INFO","msg":"request","route":"GET /instructor/{secret}","status":303`,
		`acklab_requests_total{route="POST /join",status="303"} 1`, `acklab_sockets{route="GET /classes/{class}/room/socket"} 1`,
		"acklab_votes_total 1", "acklab_visitors 2", "acklab_sandboxes 1", "go_goroutines ",
	} {
		if !strings.Contains(metrics+string(logged), want) {
			t.Errorf("nothing says %s", want)
		}
	}
}

func TestStoppingClosesSocketsAndFinishesRequests(t *testing.T) {
	base, stop := serveAt(t, "127.0.0.1:0", web.Config{Library: web.Library{Course: kindsCourse()}, Data: t.TempDir()})
	stage := connect(t, base+"/scenarios/killed-worker")
	conn, err := net.Dial("tcp", strings.TrimPrefix(base, "http://"))
	if err != nil {
		t.Fatal(err)
	}
	defer conn.Close()
	_ = conn.SetDeadline(time.Now().Add(timeLimit))
	const body, goOn = `{"parts":["27"]}`, "HTTP/1.1 100 Continue\r\n\r\n"
	fmt.Fprintf(conn, "POST /exercises/kinds-predict/attempts HTTP/1.1\r\nHost: localhost\r\nCookie: acklab=%s\r\nExpect: 100-continue\r\nContent-Length: %d\r\n\r\n", strings.Repeat("a", 26), len(body))
	if _, err := io.ReadFull(conn, make([]byte, len(goOn))); err != nil {
		t.Fatal(err)
	}
	go stop()
	if _, _, err := stage.conn.ReadMessage(); !websocket.IsCloseError(err, websocket.CloseGoingAway) {
		t.Errorf("the socket ended with %v", err)
	}
	fmt.Fprint(conn, body)
	if answer, _ := io.ReadAll(conn); !strings.Contains(string(answer), "200 OK") || !strings.Contains(string(answer), `"passed":true`) {
		t.Errorf("the request under way got %.300s", answer)
	}
}
