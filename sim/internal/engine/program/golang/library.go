package golang

import (
	"context"
	"fmt"
	"go/constant"
	"io"
	"reflect"
	"time"

	"github.com/goplus/ixgo"
	// These packages are offered whole.
	_ "github.com/goplus/ixgo/pkg/bytes"
	_ "github.com/goplus/ixgo/pkg/cmp"
	_ "github.com/goplus/ixgo/pkg/encoding/json"
	_ "github.com/goplus/ixgo/pkg/errors"
	_ "github.com/goplus/ixgo/pkg/math"
	_ "github.com/goplus/ixgo/pkg/math/bits"
	_ "github.com/goplus/ixgo/pkg/slices"
	_ "github.com/goplus/ixgo/pkg/sort"
	_ "github.com/goplus/ixgo/pkg/strconv"
	_ "github.com/goplus/ixgo/pkg/strings"

	"github.com/acklab/acklab/sim/internal/engine/program/golang/lab"
)

// whole are the packages of which a program may use every name. They only compute.
var whole = []string{"bytes", "cmp", "encoding/json", "errors", "iter", "maps", "math", "math/bits", "slices", "sort", "strconv", "strings"}

// names are those that a program may use of a package. A value is a function, a reflect.Type, a
// pointer to a variable, a constant of a named type, a string that is an untyped constant, or generic.
type names map[string]any

// generic stands for a function that is in the source of library.txtar.
type generic struct{}

// inPart are the packages of which a program may use only some names.
func inPart() map[string]names {
	return map[string]names{
		"context": contextNames, "fmt": fmtNames, "io": ioNames, "log": logNames, "math/rand/v2": randNames, "time": timeNames,
		redisPath: redisNames(),
	}
}

var contextNames = names{
	"Context": reflect.TypeFor[context.Context](), "CancelFunc": reflect.TypeFor[context.CancelFunc](), "CancelCauseFunc": reflect.TypeFor[context.CancelCauseFunc](),
	"Background": context.Background, "TODO": context.TODO, "Cause": context.Cause, "WithValue": context.WithValue, "WithoutCancel": context.WithoutCancel,
	"WithCancel": lab.WithCancel, "WithCancelCause": lab.WithCancelCause, "WithDeadline": lab.WithDeadline, "WithTimeout": lab.WithTimeout,
	"Canceled": &context.Canceled, "DeadlineExceeded": &context.DeadlineExceeded,
}

var fmtNames = names{
	"Stringer": reflect.TypeFor[fmt.Stringer](),
	"Errorf":   fmt.Errorf, "Sprint": fmt.Sprint, "Sprintf": fmt.Sprintf, "Sprintln": fmt.Sprintln, "Sscan": fmt.Sscan, "Sscanf": fmt.Sscanf,
	"Fprint": fmt.Fprint, "Fprintf": fmt.Fprintf, "Fprintln": fmt.Fprintln, "Appendf": fmt.Appendf,
	"Print":   func(args ...any) (int, error) { return lab.Print(fmt.Sprint(args...)) },
	"Printf":  func(format string, args ...any) (int, error) { return lab.Print(fmt.Sprintf(format, args...)) },
	"Println": lab.Println,
}

var ioNames = names{"Reader": reflect.TypeFor[io.Reader](), "Writer": reflect.TypeFor[io.Writer](), "EOF": &io.EOF, "ErrUnexpectedEOF": &io.ErrUnexpectedEOF}

var logNames = names{
	"Print":   func(args ...any) { _, _ = lab.Print(fmt.Sprint(args...)) },
	"Printf":  func(format string, args ...any) { _, _ = lab.Print(fmt.Sprintf(format, args...)) },
	"Println": func(args ...any) { _, _ = lab.Println(args...) },
	"Fatal":   func(args ...any) { lab.Fatal(fmt.Sprint(args...)) },
	"Fatalf":  func(format string, args ...any) { lab.Fatal(fmt.Sprintf(format, args...)) },
	"Fatalln": func(args ...any) { lab.Fatal(fmt.Sprintln(args...)) },
	"Panic":   func(args ...any) { panic(fmt.Sprint(args...)) },
	"Panicf":  func(format string, args ...any) { panic(fmt.Sprintf(format, args...)) },
}

var randNames = names{
	"Int":     func() int { return lab.Chance().Int() },
	"IntN":    func(n int) int { return lab.Chance().IntN(n) },
	"Int64":   func() int64 { return lab.Chance().Int64() },
	"Int64N":  func(n int64) int64 { return lab.Chance().Int64N(n) },
	"Uint64":  func() uint64 { return lab.Chance().Uint64() },
	"Float64": func() float64 { return lab.Chance().Float64() },
	"Shuffle": func(n int, swap func(i, j int)) { lab.Chance().Shuffle(n, swap) },
	"N":       generic{},
}

// The local zone is UTC, so that a run is the same on any machine.
var timeNames = names{
	"Time": reflect.TypeFor[time.Time](), "Duration": reflect.TypeFor[time.Duration](), "Location": reflect.TypeFor[time.Location](),
	"Month": reflect.TypeFor[time.Month](), "Weekday": reflect.TypeFor[time.Weekday](), "Timer": reflect.TypeFor[lab.Timer](), "Ticker": reflect.TypeFor[lab.Ticker](),
	"Now": lab.Now, "Since": lab.Since, "Until": lab.Until, "Sleep": lab.Sleep,
	"After": lab.After, "NewTimer": lab.NewTimer, "Tick": lab.Tick, "NewTicker": lab.NewTicker,
	"Date": time.Date, "FixedZone": time.FixedZone, "ParseDuration": time.ParseDuration, "UTC": new(time.UTC),
	"Parse":      func(layout, text string) (time.Time, error) { return time.ParseInLocation(layout, text, time.UTC) },
	"Unix":       func(seconds, nanos int64) time.Time { return time.Unix(seconds, nanos).UTC() },
	"UnixMilli":  func(millis int64) time.Time { return time.UnixMilli(millis).UTC() },
	"UnixMicro":  func(micros int64) time.Time { return time.UnixMicro(micros).UTC() },
	"Nanosecond": time.Nanosecond, "Microsecond": time.Microsecond, "Millisecond": time.Millisecond, "Second": time.Second, "Minute": time.Minute, "Hour": time.Hour,
	"RFC3339": time.RFC3339, "RFC3339Nano": time.RFC3339Nano, "DateTime": time.DateTime, "DateOnly": time.DateOnly, "TimeOnly": time.TimeOnly, "Kitchen": time.Kitchen,
}

// register gives the interpreter a package that has only these names.
func register(path, name string, offered names) {
	p := &ixgo.Package{
		Path: path, Name: name, NamedTypes: map[string]reflect.Type{}, AliasTypes: map[string]reflect.Type{}, Funcs: map[string]reflect.Value{},
		Vars: map[string]reflect.Value{}, TypedConsts: map[string]ixgo.TypedConst{}, UntypedConsts: map[string]ixgo.UntypedConst{},
	}
	for name, value := range offered {
		v := reflect.ValueOf(value)
		switch value := value.(type) {
		case generic:
		case reflect.Type:
			if value.PkgPath() == path {
				p.NamedTypes[name] = value
			} else {
				p.AliasTypes[name] = value
			}
		case string:
			p.UntypedConsts[name] = ixgo.UntypedConst{Typ: "untyped string", Value: constant.MakeString(value)}
		case int:
			p.UntypedConsts[name] = ixgo.UntypedConst{Typ: "untyped int", Value: constant.MakeInt64(int64(value))}
		default:
			registerValue(p, name, v)
		}
	}
	ixgo.RegisterPackage(p)
}

func registerValue(p *ixgo.Package, name string, v reflect.Value) {
	switch v.Kind() {
	case reflect.Func:
		p.Funcs[name] = v
	case reflect.Pointer:
		p.Vars[name] = v
	case reflect.String:
		p.TypedConsts[name] = ixgo.TypedConst{Typ: v.Type(), Value: constant.MakeString(v.String())}
	default:
		p.TypedConsts[name] = ixgo.TypedConst{Typ: v.Type(), Value: constant.MakeInt64(v.Int())}
	}
}
