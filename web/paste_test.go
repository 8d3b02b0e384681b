package web_test

import (
	"os"
	"strings"
	"testing"

	"github.com/acklab/acklab/web"
)

// pasteText gives the console a text, as the clipboard would.
func (b *tab) pasteText(text string) {
	b.t.Helper()
	eval[bool](b, `(data => (data.setData("text", %q), command.dispatchEvent(new ClipboardEvent("paste", {clipboardData: data, cancelable: true})), true))(new DataTransfer())`, text)
}

const commandsSent = `[...document.querySelectorAll("#log .event:not(.reply) code")].map(c => c.textContent).join(" | ")`

func TestATutorialPastesAsItIs(t *testing.T) {
	file := func(name string) string {
		text, err := os.ReadFile("testdata/pastes/" + name + ".txt")
		if err != nil {
			t.Fatal(err)
		}
		return string(text)
	}
	base := serve(t, web.Config{})
	b := newTab(t, 1280, 720)
	for _, c := range []struct{ text, sent, told string }{
		{file("after-redis-cli"), "SET a 1 | GET a", "1 line of replies or text not sent"},
		{file("database-in-prompt"), "SET a 1 | GET a", "2 lines of replies or text not sent"},
		{strings.ReplaceAll(file("shell-lines"), "\n", "\r\n"), "XADD s * order order-1 total 12 | XLEN s", ""},
		{file("trailing-comments"), "RPUSH q job1 | XADD s * order order-1 | LLEN q", "though redis-cli would have sent it: # the first order"},
		{file("one-line-without-a-prompt"), "XADD parcels * step picked parcel P-1 city Oslo | XADD parcels * step moving parcel P-1 city Bergen | XADD parcels * step arrived parcel P-1 city Bodo", "Not sent: XRANGE parcels - +"},
		{"$ redis-cli -a secret SET k \"it's \\$5\" # price\n$ redis-cli KEYS '*' | wc -l\n$ redis-cli --scan", `SET k "it's $5"`, "Not sent: $ redis-cli KEYS '*' | wc -l $ redis-cli --scan"},
		{"SET colour #fff\nRPUSH q \"a # b\" #why not", `SET colour #fff | RPUSH q "a # b" #why not`, "Sent as data, as redis-cli would: #why not"},
		{"BLPOP q 0\nLLEN q\nGET k", "BLPOP q 0", "Not sent: LLEN q GET k"},
		{"SET a \"open\nGET a", "", "Not sent: GET a"},
	} {
		b.visit(base + "/scenarios/scratch?at=1")
		b.pasteText(c.text)
		b.until(commandsSent+` === %q`, c.sent)
		b.says("#pasted", c.told)
	}

	// A live sandbox's clock runs by itself, and any other is moved.
	const all = "LPUSH todo t-1 | RPOP todo | BRPOP todo 10 | LPUSH todo t-1 | LPUSH todo t-2 | BRPOPLPUSH todo spare 100 | BRPOPLPUSH todo spare 100 | RPOP spare | RPOP spare"
	b.visit(base + "/scenarios/scratch?at=1")
	b.pasteText(file("timed-block"))
	b.until(commandsSent+` === %q`, all)
	b.visit(create(t, base, "{}").PageURL)
	b.pasteText(file("timed-block"))
	b.says("#pasted", "Waiting for BRPOP todo 10. Then: LPUSH")
	b.click(`.waits [data-act*='"10s"']`)
	b.until(commandsSent+` === %q && !refusal.textContent`, all)
}
