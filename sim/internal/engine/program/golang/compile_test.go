package golang_test

import (
	"errors"
	"fmt"
	"net"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/acklab/acklab/sim/internal/engine/program"
	"github.com/acklab/acklab/sim/internal/engine/program/golang"
)

func mistakes(t *testing.T, source string) string {
	t.Helper()
	_, err := golang.Compile(source)
	first, ok := errors.AsType[*program.Error](err)
	if !ok {
		return fmt.Sprint(err)
	}
	var all []string
	for _, e := range append([]program.Error{*first}, first.More...) {
		all = append(all, fmt.Sprintf("%d:%d %s", e.Line, e.Col, e.Msg))
	}
	return strings.Join(all, " | ")
}

func TestMistakesAreGosOwnAtTheirLines(t *testing.T) {
	for text, want := range map[string]string{
		"x := 1\nrdb.XAck(ctx)\nreturn 7":    "2:1 declared and not used: x | 3:13 not enough arguments in call to rdb.XAck",
		"if true {\nfoo(1 2)\n}":             "3:7 missing ',' in argument list",
		"rdb.Xack(ctx, \"s\", \"g\", \"1\")": "but does have method XAck",
		"_ = strconv.Itoa(1)":                `2:5 undefined: strconv; add "strconv" to the imports`,
		"time.Slep(1)":                       `2:6 there is no time.Slep here; did you mean "Sleep"?`,
		"---\nfunc main() {}":                "a program cannot declare main",
		"---\nfunc work() {}":                "a program cannot declare work",
		"---\nfunc missing()":                "missing function body",
	} {
		if got := mistakes(t, whole(text)); !strings.Contains(got, want) {
			t.Errorf("%s\ngot  %s\nwant %s", text, got, want)
		}
	}
	for source, want := range map[string]string{
		"package main\n":               "1:1 the program needs `func run(",
		"package main\nfunc run() {}":  "2:6 run must be `func run(",
		"package worker\n":             "1:9 a program starts with `package main`",
		"func run() {\n}":              "1:1 expected 'package', found 'func'",
		"package main\nimport \"fmt\"": `2:8 "fmt" imported and not used`,
	} {
		if got := mistakes(t, source); !strings.HasPrefix(got, want) {
			t.Errorf("%s\ngot  %s\nwant %s", source, got, want)
		}
	}
}

// Each of these would touch a file or a listener of the test's, or would leave the virtual clock, if it ran.
func TestWhatIsNotOfferedDoesNotCompile(t *testing.T) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer listener.Close()
	file, address := filepath.Join(t.TempDir(), "file"), listener.Addr().String()
	importing := func(path, use string) string {
		return strings.Replace(whole(use), "import (", "import ("+path+"; ", 1)
	}
	for source, want := range map[string]string{
		importing(`"os"`, fmt.Sprintf("os.WriteFile(%q, nil, 0o600)", file)):                         "package os is not offered",
		importing(`x "os"`, fmt.Sprintf("x.Create(%q)", file)):                                       "package os is not offered",
		importing(`"net"`, fmt.Sprintf(`net.Dial("tcp", %q)`, address)):                              "package net is not offered",
		importing(`_ "unsafe"`, ""):                                                                  "package unsafe is not offered",
		importing(`_ "reflect"`, ""):                                                                 "package reflect is not offered",
		importing(`"C"`, ""):                                                                         "package C is not offered",
		importing(`_ "./here"`, ""):                                                                  "package ./here is not offered",
		importing(`_ "errors@patch"`, ""):                                                            "is not offered",
		importing(`_ "github.com/acklab/acklab/sim/internal/engine/program/golang/lab"`, ""):         "is not offered",
		importing(`. "time"`, "Sleep(1)"):                                                            "not with a dot",
		whole(fmt.Sprintf("redis.NewClient(&redis.Options{Addr: %q})", address)):                     "there is no redis.NewClient here",
		whole(fmt.Sprintf("rdb.Options().Addr = %q", address)):                                       "the method Options of redis.Client is not offered",
		whole("_ = (*redis.Client).Options"):                                                         "the method Options of redis.Client is not offered",
		whole("struct{ *redis.Client }{rdb}.AddHook(nil)"):                                           "the method AddHook of redis.Client is not offered",
		whole("_ = rdb.Conn()"):                                                                      "the method Conn of redis.Client is not offered",
		whole("rdb.Subscribe(ctx).ChannelSize(1)"):                                                   "the method ChannelSize of redis.PubSub is not offered",
		whole("get(rdb)\n---\nfunc get[T any](x interface{ Options() T }) T { return x.Options() }"): "cannot be called through an interface",
		whole("var e *json.UnsupportedTypeError\n_ = e.Type"):                                        "values of type reflect.Type are not offered",
		whole("---\n//go:linkname open os.Open\nfunc open(string) {}"):                               "compiler directives",
		whole("//line other.go:1\n"):                                                                 "compiler directives",
		whole("go func() {}()"):                                                                      "second actor",
		whole("time.AfterFunc(1, nil)"):                                                              "second actor",
		whole(`time.LoadLocation("UTC")`):                                                            "there is no time.LoadLocation",
		whole("_ = time.Now().Local()"):                                                              "the method Local of time.Time is not offered",
		whole("fmt.Scan(nil)"):                                                                       "there is no fmt.Scan here",
		whole("log.SetOutput(nil)"):                                                                  "there is no log.SetOutput here",
		whole("context.Canceled = nil"):                                                              "cannot change context.Canceled",
		whole("_ = &errors.ErrUnsupported"):                                                          "cannot change errors.ErrUnsupported",
		whole("acklab_lab.Leave(nil)"):                                                               "are acklab's own",
	} {
		if got := mistakes(t, source); !strings.Contains(got, want) {
			t.Errorf("%s\ngot  %s\nwant %s", source, got, want)
		}
	}
	if _, err := os.Stat(file); err == nil {
		t.Error("the file was made")
	}
}

func TestFormatIsGofmt(t *testing.T) {
	got, err := golang.Format("package main\nimport (\"time\";\"fmt\")\nfunc f( ) {\n  x:=1 // one\n}")
	if want := "package main\n\nimport (\n\t\"fmt\"\n\t\"time\"\n)\n\nfunc f() {\n\tx := 1 // one\n}\n"; got != want || err != nil {
		t.Errorf("got %v and\n%s", err, got)
	}
	if _, err := golang.Format("package main\nfunc {"); err == nil || !strings.HasPrefix(err.Error(), "line 2: ") {
		t.Errorf("got %v", err)
	}
}

func TestEveryCompletionCompiles(t *testing.T) {
	all := golang.Completions([]string{"XREADGROUP", "XACK", "SUBSCRIBE", "CLIENTLIST"})
	var body strings.Builder
	for _, method := range all[""] {
		fmt.Fprintf(&body, "_ = rdb.%s\n", method.Name)
	}
	for _, field := range all["XReadGroupArgs"] {
		fmt.Fprintf(&body, "_ = redis.XReadGroupArgs{}.%s\n", field.Name)
	}
	if got := mistakes(t, whole(body.String())); got != "<nil>" {
		t.Error(got)
	}
	for name, want := range map[string]golang.Completion{
		"":               {Name: "XReadGroup", Detail: "(ctx, *redis.XReadGroupArgs)", Insert: "XReadGroup(ctx, &redis.XReadGroupArgs{"},
		"XReadGroupArgs": {Name: "Block", Detail: "time.Duration", Insert: "Block: "},
	} {
		if !slices.Contains(all[name], want) {
			t.Errorf("%v lacks %v", all[name], want)
		}
	}
}
