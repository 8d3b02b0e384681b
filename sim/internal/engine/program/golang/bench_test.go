package golang_test

import (
	"runtime"
	"testing"

	"github.com/acklab/acklab/sim/internal/engine/program"
	"github.com/acklab/acklab/sim/internal/engine/program/golang"
	"github.com/acklab/acklab/sim/internal/redis/resp"
)

func BenchmarkCompile(b *testing.B) {
	source := whole(`
for {
	streams, err := rdb.XRead(ctx, &redis.XReadArgs{Streams: []string{"orders", "0"}}).Result()
	if err != nil {
		return err
	}
	for _, entry := range streams[0].Messages {
		work(fmt.Sprint(entry.Values["order"]), entry.ID)
	}
}`)
	for name, compile := range map[string]func() error{
		"check": func() error { return golang.Check(source) },
		"whole": func() error { _, err := golang.Compile(source); return err },
	} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				if err := compile(); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}

// BenchmarkKept reports the memory that a compiled program holds, and that each of its lives does.
func BenchmarkKept(b *testing.B) {
	held := func() float64 {
		var stats runtime.MemStats
		runtime.GC()
		runtime.ReadMemStats(&stats)
		return float64(stats.HeapAlloc+stats.StackInuse) / 1024
	}
	compile := func() *program.Code {
		code, err := golang.Compile(whole(`reply := rdb.Get(ctx, "k"); _ = reply; time.Sleep(time.Second)`))
		if err != nil {
			b.Fatal(err)
		}
		return code
	}
	first, before := compile(), held()
	var codes []*program.Code
	for b.Loop() {
		codes = append(codes, compile())
	}
	compiled := held()
	lives := make([]program.Process, 1000)
	for i := range lives {
		lives[i] = first.Start(program.Env{})
		lives[i].Resume(resp.Nil)
		defer lives[i].Stop()
	}
	b.ReportMetric((compiled-before)/float64(len(codes)), "KiB/program")
	b.ReportMetric((held()-compiled)/float64(len(lives)), "KiB/life")
	runtime.KeepAlive(codes)
}
