package main

import (
	"bufio"
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/acklab/acklab/sim/testenv"
)

// process is a running acklab serve.
type process struct {
	*exec.Cmd
	address string
	lines   *bufio.Scanner // of what it prints
}

// launch runs a command that ends by running acklab, on free ports, and waits for the address that it prints.
func launch(t testing.TB, command ...string) process {
	t.Helper()
	cmd := exec.Command(command[0], command[1:]...)
	cmd.Env = append(os.Environ(), "ACKLAB_ADDR=127.0.0.1:0", "ACKLAB_RESP_ADDR=127.0.0.1:0", "ACKLAB_DATA="+t.TempDir())
	cmd.Stderr = t.Output()
	out, err := cmd.StdoutPipe()
	if err == nil {
		err = cmd.Start()
	}
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if cmd.Process.Signal(os.Interrupt) != nil {
			_ = cmd.Process.Kill() // it has ended, or this is Windows, which has no interrupt to send
			_ = cmd.Wait()
		} else if err := cmd.Wait(); err != nil {
			t.Errorf("acklab did not stop cleanly: %v", err)
		}
	})
	p := process{Cmd: cmd, lines: bufio.NewScanner(out)}
	p.address = p.nextAddress(t)
	return p
}

func (p process) nextAddress(t testing.TB) string {
	t.Helper()
	for p.lines.Scan() {
		if line := strings.TrimSpace(p.lines.Text()); strings.HasPrefix(line, "http") {
			return line
		}
	}
	t.Fatal("acklab printed no address")
	return ""
}

// startServer runs acklab until the test ends, and returns its address.
func startServer(t testing.TB, args ...string) string {
	t.Helper()
	return launch(t, append([]string{"acklab"}, args...)...).address
}

func (p process) kill() {
	_ = p.Process.Kill()
	_ = p.Wait()
}

// request speaks as the visitor whose cookie is one letter over and over.
func request(who byte, method, url, body string) (status int, text string, err error) {
	req, err := http.NewRequest(method, url, strings.NewReader(body))
	if err != nil {
		return 0, "", err
	}
	req.AddCookie(&http.Cookie{Name: "acklab", Value: strings.Repeat(string(who), 26)})
	response, err := http.DefaultClient.Do(req)
	if err != nil {
		return 0, "", err
	}
	defer response.Body.Close()
	data, err := io.ReadAll(response.Body)
	return response.StatusCode, string(data), err
}

func page(t *testing.T, who byte, url string) string {
	t.Helper()
	_, text, err := request(who, "GET", url, "")
	if err != nil {
		t.Fatal(err)
	}
	return text
}

func TestThePrintedAddressOpensTheHomePage(t *testing.T) {
	address := startServer(t)
	if got := page(t, 'a', address); !strings.Contains(got, "See a message get lost") {
		t.Errorf("got %s", got)
	}
	out, _ := exec.Command("acklab", "serve", "--addr", strings.TrimPrefix(address, "http://")).CombinedOutput()
	if want := "is in use; stop what is there, or let acklab pick a free port with --addr 127.0.0.1:0"; !bytes.Contains(out, []byte(want)) {
		t.Errorf("a second server said %q", out)
	}
}

const everyKind = "--lessons=" + repository + "/lessons/testdata"

// predict sends a guess that no other attempt has, and returns it.
func predict(who byte, address string, n, size int) (guess string, status int, text string, err error) {
	guess = fmt.Sprintf("guess-%d-%s.", n, strings.Repeat("x", size))
	status, text, err = request(who, "POST", address+"/exercises/kinds-predict/attempts", `{"parts":["`+guess+`"]}`)
	return guess, status, text, err
}

func mustHaveKept(t *testing.T, who byte, address string, guesses []string) {
	t.Helper()
	kept := page(t, who, address+"/progress/export")
	for _, guess := range guesses {
		if !strings.Contains(kept, guess) {
			t.Errorf("%c saw the result of %.20s, and it is gone", who, guess)
		}
	}
}

func TestEveryResultThatWasSeenSurvivesAKill(t *testing.T) {
	testenv.Long(t)
	t.Parallel()
	data := "--data=" + t.TempDir()
	seen := make([][]string, 6)
	for round := range 3 {
		server := launch(t, "acklab", data, everyKind)
		answered := make(chan struct{}, 10_000)
		var students sync.WaitGroup
		for i := range seen {
			mustHaveKept(t, 'a'+byte(i), server.address, seen[i])
			students.Go(func() {
				for n := range 1000 {
					guess, status, text, err := predict('a'+byte(i), server.address, round*1000+n, 0)
					if answered <- struct{}{}; err != nil {
						return
					} else if status != http.StatusOK {
						t.Errorf("got %d %s", status, text)
					}
					seen[i] = append(seen[i], guess)
				}
			})
		}
		for range 40 {
			<-answered
		}
		server.kill()
		students.Wait()
	}
	address, total := startServer(t, data, everyKind), 0
	for i := range seen {
		mustHaveKept(t, 'a'+byte(i), address, seen[i])
		total += len(seen[i])
	}
	if total < 120 {
		t.Errorf("only %d results were seen", total)
	}
}

func TestAFullDiskIsReportedAndLosesNothing(t *testing.T) {
	testenv.Long(t)
	t.Parallel()
	if _, err := exec.LookPath("sh"); err != nil {
		testenv.Missing(t, "needs sh, to limit the size of files")
	}
	data := "--data=" + t.TempDir()
	server := launch(t, "sh", "-c", `ulimit -f 1024 && exec acklab "$@"`, "sh", data, everyKind)
	var saved []string
	for n := 0; ; n++ {
		guess, status, text, err := predict('a', server.address, n, 15_000)
		if err != nil || n > 200 {
			t.Fatalf("after %d attempts: %v", n, err)
		}
		if status == http.StatusOK {
			saved = append(saved, guess)
			continue
		}
		var answer struct{ Error string }
		_ = json.Unmarshal([]byte(text), &answer)
		if n == 0 || status != http.StatusInsufficientStorage || !strings.Contains(answer.Error, "this result was not saved") || !strings.Contains(answer.Error, "full") {
			t.Errorf("attempt %d: got %d %q", n, status, answer.Error)
		}
		break
	}
	mustHaveKept(t, 'a', server.address, saved)
	server.kill()
	mustHaveKept(t, 'a', startServer(t, data, everyKind), saved)
}

func TestASavedLessonIsReloadedAndABrokenOneLeavesTheRest(t *testing.T) {
	testenv.Long(t)
	t.Parallel()
	dir := t.TempDir()
	save := func(name, text string) {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	save("good.md", "---\ntitle: A good one\n---\nText.\n")
	save("bad.md", "---\ntitle: A bad one\n---\n\n```scenario\nmine\n```\n")
	address := startServer(t, "--lessons", dir)
	if got := page(t, 'a', address+"/course"); !strings.Contains(got, "bad.md:6: ") || !strings.Contains(got, "A good one") || !strings.Contains(got, "/lessons/recovery") {
		t.Errorf("the map is %s", got)
	}
	save("mine.yaml", "title: My own\nsteps: [{do: PING}]\n")
	for deadline := time.Now().Add(time.Minute); !strings.Contains(page(t, 'a', address+"/lessons/bad"), "My own"); time.Sleep(50 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatal("the lesson was never reloaded")
		}
	}
}

func TestAPortInUseIsKnownByWindowsNumberToo(t *testing.T) {
	for errno, want := range map[syscall.Errno]bool{syscall.EADDRINUSE: true, 10048: true, syscall.EACCES: false} {
		if err := (&net.OpError{Op: "listen", Err: os.NewSyscallError("bind", errno)}); inUse(err) != want {
			t.Errorf("%d: in use is %t", errno, !want)
		}
	}
}
