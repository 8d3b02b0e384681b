package web_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"

	"github.com/acklab/acklab/web"
)

// What Chromium sends to a plain-http address.
const (
	browserAgent = "Mozilla/5.0 (X11; Linux x86_64) AppleWebKit/537.36 (KHTML, like Gecko) Chrome/140.0.0.0 Safari/537.36"
	acceptPage   = "text/html,application/xhtml+xml,application/xml;q=0.9,image/avif,image/webp,*/*;q=0.8"
	acceptImage  = "image/avif,image/webp,image/apng,image/svg+xml,image/*,*/*;q=0.8"
)

func sandboxCount(t *testing.T, base string) string {
	t.Helper()
	_, metrics := fetch(t, "GET", base+"/metrics", "")
	return find(t, `\nacklab_sandboxes (\d+)`, metrics)
}

func TestOnlyAVisitorOrAProgramOpensASandbox(t *testing.T) {
	base := serve(t, web.Config{})
	const other, opens, asks, refuses = "http://other.test/", "opens", "asks", "refuses"
	browser := func(accept string, more ...string) []string {
		return append([]string{"User-Agent", browserAgent, "Accept", accept}, more...)
	}
	opened := 0
	for name, c := range map[string]struct {
		method string
		header []string
		want   string
		cookie bool // a newcomer is given one
	}{
		"curl":                    {"GET", []string{"User-Agent", "curl/8.5.0", "Accept", "*/*"}, opens, true},
		"curl, posting":           {"POST", []string{"User-Agent", "curl/8.5.0"}, opens, false},
		"PowerShell":              {"GET", []string{"User-Agent", "Mozilla/5.0 (Windows NT 10.0) PowerShell/7.4.1"}, opens, true},
		"our link":                {"GET", browser(acceptPage, "Referer", base+"/course"), opens, true},
		"our form":                {"POST", browser(acceptPage, "Origin", base), opens, false},
		"typed, with Sec-Fetch":   {"GET", browser(acceptPage, "Sec-Fetch-Dest", "document", "Sec-Fetch-Site", "none"), opens, true},
		"clicked, with Sec-Fetch": {"GET", browser(acceptPage, "Sec-Fetch-Dest", "document", "Sec-Fetch-Site", "cross-site", "Sec-Fetch-User", "?1"), opens, true},
		"sent, with Sec-Fetch":    {"GET", browser(acceptPage, "Sec-Fetch-Dest", "document", "Sec-Fetch-Site", "cross-site"), asks, true},
		"framed, with Sec-Fetch":  {"GET", browser(acceptPage, "Sec-Fetch-Dest", "iframe", "Sec-Fetch-Site", "cross-site"), refuses, false},
		"typed or framed":         {"GET", browser(acceptPage), asks, true},
		"another site's link":     {"GET", browser(acceptPage, "Referer", other), asks, true},
		"another port's link":     {"GET", browser(acceptPage, "Referer", "http://127.0.0.1:1/"), asks, true},
		"an image":                {"GET", browser(acceptImage, "Referer", other), refuses, false},
		"an image, no Referer":    {"GET", browser(acceptImage), refuses, false},
		"an image of ours":        {"GET", browser(acceptImage, "Referer", base+"/course"), refuses, false},
		"a fetch, no Referer":     {"GET", browser("*/*"), refuses, false},
		"a HEAD":                  {"HEAD", browser("*/*"), refuses, false},
		"a prefetch":              {"GET", browser(acceptPage, "Sec-Purpose", "prefetch", "Referer", base+"/course"), refuses, false},
		"an older prefetch":       {"GET", browser(acceptPage, "Purpose", "prefetch"), refuses, false},
		"another site's form":     {"POST", browser(acceptPage, "Origin", "http://other.test"), refuses, false},
		"a form, no Referer":      {"POST", browser(acceptPage, "Origin", "null"), refuses, false},
	} {
		for _, path := range []string{"/playground", "/scenarios/killed-worker/live?at=3", "/scenarios/killed-worker/exercises/rescue/live"} {
			v := &visitor{t: t, base: base}
			v.http.CheckRedirect = func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }
			r := v.send(c.method, path, "", c.header...)
			got := map[int]string{http.StatusSeeOther: opens, http.StatusOK: asks, http.StatusForbidden: refuses}[r.status]
			if cookie := r.header.Get("Set-Cookie") != ""; got != c.want || cookie != c.cookie {
				t.Errorf("%s, to %s: want that it %s with cookie %t, got %d with %t", name, path, c.want, c.cookie, r.status, cookie)
			}
			if c.want == opens {
				opened++
			}
		}
	}
	if got := sandboxCount(t, base); got != fmt.Sprint(opened) {
		t.Errorf("want %d sandboxes, got %s", opened, got)
	}
}

func TestAnotherSiteMakesNoSandboxAndLeavesTheCookieAlone(t *testing.T) {
	c := newClass(t, web.Config{})
	const page = `<!doctype html><meta name="referrer" content="no-referrer"><script>var done = 0</script>
		<link rel="prefetch" href="%[1]s/playground" onload="done++" onerror="done++">
		<img src="%[1]s/playground"><img src="%[1]s/course"><script src="%[1]s/playground"></script>
		<iframe src="%[1]s/playground"></iframe><iframe src="%[1]s/course"></iframe><iframe src="%[1]s/scenarios/lag/live"></iframe>
		<iframe name="get"></iframe><iframe name="post"></iframe>
		<form action="%[1]s/playground" target="get"></form><form action="%[1]s/playground" target="post" method="post"></form>
		<form action="%[1]s/playground" id="whole"></form>
		<script>
		onload = () => {
			for (const name of ["get", "post"]) {
				document.querySelector("[name=" + name + "]").onload = () => done++;
				document.querySelector("[target=" + name + "]").submit();
			}
			for (const options of [{}, {method: "POST"}, {headers: {Accept: "text/html"}}]) {
				fetch("%[1]s/playground", {mode: "no-cors", credentials: "include", ...options}).finally(() => done++);
			}
		};
		</script>`
	other := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprintf(w, page, plain(c.base))
	}))
	defer other.Close()
	b := ownBrowser(t, 1280, 720)
	b.noisy = true
	b.study(c.base + "/join/" + c.code)
	b.fill("#name", "Ada\r")
	b.await(".audience[data-frame]")
	if eval[bool](b, "isSecureContext") {
		t.Fatal("the browser takes the server for a secure one, and so sends it Sec-Fetch headers")
	}

	// The second is another origin of the same site, to which the browser does lend the cookie.
	for _, site := range []string{strings.Replace(other.URL, "127.0.0.1", "other.test", 1), other.URL} {
		b.navigate(site)
		b.until(`done === 6`)
		eval[bool](b, `(whole.submit(), true)`)
		b.until(`document.readyState === "complete" && document.getElementById("open-sandbox") && !document.scripts.length`)
		if got := sandboxCount(t, c.base); got != "0" {
			t.Fatalf("%s made %s sandboxes", site, got)
		}
	}
	b.click("#open-sandbox button")
	b.await(".live[data-frame]")
	b.visit(c.base + "/playground")
	if got := sandboxCount(t, c.base); got != "2" {
		t.Errorf("a click and a typed address made %s sandboxes", got)
	}
	b.visit(c.base + c.path + "/room") // it is still Ada's
}

func TestAScriptIsToldWhyInJSON(t *testing.T) {
	c := newClass(t, web.Config{})
	for accept, want := range map[string]string{"*/*": "application/json", "application/json": "application/json", acceptPage: "text/html"} {
		r := newVisitor(t, c.base).send("GET", c.path+"/room", "", "User-Agent", browserAgent, "Accept", accept)
		if got := r.header.Get("Content-Type"); !strings.HasPrefix(got, want) || !strings.Contains(r.body, "no longer in it") {
			t.Errorf("for %s: want %s, got %s: %.200s", accept, want, got, r.text())
		}
	}
}

func TestCopyingWorksWithoutTheClipboardAPI(t *testing.T) {
	b := ownBrowser(t, 1280, 720)
	b.visit(serve(t, web.Config{}) + "/playground")
	if eval[bool](b, `"clipboard" in navigator`) {
		t.Fatal("this page has the API")
	}
	b.click("#copy")
	b.says("#notice", "Copied")
	b.do(chromedp.Focus(chromedp.CSS("#command")))
	b.paste()
	b.until(`command.value === cli.textContent`)
}
